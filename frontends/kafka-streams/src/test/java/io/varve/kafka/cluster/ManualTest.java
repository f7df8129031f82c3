package io.varve.kafka.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.kafka.example.Broker;
import io.varve.kafka.example.TableExample;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs the samples of docs/kafka-streams.md, each in a fresh JVM and with only the broker's address changed. */
@Tag("slow")
@Timeout(value = 300, threadMode = ThreadMode.SEPARATE_THREAD) // Reading a process's output ignores an interrupt.
class ManualTest {
    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void theSamplesRun() throws Exception {
        List<String> samples = blocks("java");
        assertThat(samples).hasSize(3);
        try (var broker = new Broker(folder.resolve("broker"));
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of("bootstrap.servers", broker.address()),
                        new StringSerializer(),
                        new StringSerializer())) {
            broker.createTopic("clicks", 1);
            broker.createTopic("users", 2);
            producer.send(new ProducerRecord<>("clicks", "ann", "home")).get();

            assertThat(compileAndStart(samples.get(0), broker)
                            .inputReader(UTF_8)
                            .readLine())
                    .isEqualTo("ann 1");
            assertThat(folder.resolve("kafka-streams/clicks/0_0/varve/counts")).isDirectory();
            stop();

            String builder = """
                    import io.varve.kafka.VarveStores;
                    import org.apache.kafka.common.serialization.Serdes;
                    import org.apache.kafka.streams.DslStoreFormat;
                    import org.apache.kafka.streams.state.Stores;

                    class Builder {
                        public static void main(String[] args) {
                    """ + samples.get(1) + "System.out.print(counts.build().name()); }}";
            assertThat(outputOf(compileAndStart(builder, broker))).isEqualTo("counts");

            assertThat(outputOf(compileAndStart(samples.get(2), broker)))
                    .isEqualToNormalizingNewlines(blocks("text").get(0));
        }
    }

    @Test
    void theExampleReadsEveryRowBeforeAndAfterItsKill() throws Exception {
        List<String> lines =
                outputOf(start(TableExample.class.getName())).lines().toList();

        assertThat(lines).hasSize(13);
        String killed = "Port " + lines.get(6).replace("Killing the node on port ", "") + " ";
        assertThat(lines.subList(0, 6)).anyMatch(line -> line.startsWith(killed));
        assertThat(lines.subList(7, 13)).noneMatch(line -> line.startsWith(killed));
    }

    private Process compileAndStart(String source, Broker broker) throws IOException {
        Path file =
                Files.writeString(folder.resolve("Sample.java"), source.replace("127.0.0.1:9092", broker.address()));
        return start(file.toString());
    }

    private Process start(String main) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder, // Where Streams keeps its state by default.
                        "-cp",
                        System.getProperty("java.class.path"),
                        main)
                .redirectError(Redirect.INHERIT)
                .start();
        started.add(process);
        return process;
    }

    private static String outputOf(Process process) throws Exception {
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isZero();
        return printed;
    }

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../docs/kafka-streams.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
