package io.varve.kafka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.kafka.Mutation;
import io.varve.kafka.TableCell;
import io.varve.kafka.TableNode;
import io.varve.kafka.TableWriter;
import io.varve.kafka.WideTable;
import io.varve.kafka.example.Broker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The table's public API, with a broker and nodes in this JVM. */
@Tag("slow")
@Timeout(300)
class WideTableTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final WideTable<String, Long, String> table =
            WideTable.of("rows", Serdes.String(), Serdes.Long(), Serdes.String());

    @TempDir
    Path directory;

    @Test
    void theOwnerItsStandbyAndAReplayHaveTheSameRow() throws Exception {
        try (var broker = new Broker(directory.resolve("broker"))) {
            broker.createTopic("rows", 1);
            Instant before = Instant.now().minusMillis(1);
            try (var writer = table.writer(Map.of("bootstrap.servers", broker.address()))) {
                write(writer);
            }
            Instant after = Instant.now();

            List<TableCell<Long, String>> row;
            try (var second = node(broker, "table", "second");
                    var first = node(broker, "table", "first")) {
                assertThat(first.owner("")).isEmpty();
                first.start();
                await(() -> first.get("", "last", 0L).isPresent());
                row = first.row("");
                assertThat(row).extracting(TableCell::value).containsExactly("one", "three", "four", "done");
                assertThat(row.get(0).expiresAt()).isEmpty();
                assertThat(row.get(2).expiresAt().orElseThrow()).isBetween(before.plus(HOUR), after.plus(HOUR));
                assertThat(first.slice("", "events", 2L, null, 9)).isEqualTo(row.subList(1, 3));
                assertThat(first.slice("", "events", null, 3L, 9)).isEqualTo(row.subList(0, 2));
                assertThat(first.slice("", "events", null, null, 1)).isEqualTo(row.subList(0, 1));
                assertThat(first.get("", "events", 2L)).isEmpty();

                second.start();
                await(() -> isRestoringStandby(first) || isRestoringStandby(second));
                boolean firstStandsBy = isRestoringStandby(first);
                var standby = firstStandsBy ? first : second;
                var owner = firstStandsBy ? second : first;
                await(() -> standby.owner("").equals(Optional.of(owner.address()))
                        && owner.row("").equals(row));
                assertThatThrownBy(() -> standby.row("")).isInstanceOf(InvalidStateStoreException.class);

                owner.close();
                await(() -> standby.row("").equals(row));
            }
            try (var replay = node(broker, "replay", "replay")) {
                replay.start();
                await(() -> replay.get("", "last", 0L).isPresent());
                assertThat(replay.row("")).isEqualTo(row);
            }
        }
    }

    @Test
    void badDescriptionsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> table.withGrace(HOUR.negated()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.node(Map.of()))
                .withMessageContaining("application.server");
    }

    @Test
    void aNodeStopsAtALaterVersionWhateverItsHandlerSays() throws Exception {
        try (var broker = new Broker(directory.resolve("broker"));
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of("bootstrap.servers", broker.address()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer());
                var node = node(broker, "table", "old")) {
            broker.createTopic("rows", 1);
            producer.send(new ProducerRecord<>("rows", new byte[0], new byte[] {(byte) 0xF7, 'V', 'M', 2}))
                    .get();
            node.start();
            await(() -> node.streams().state() == KafkaStreams.State.ERROR);
            assertThatThrownBy(() -> node.row(""))
                    .isInstanceOf(InvalidStateStoreException.class)
                    .hasMessageContaining("is ERROR");
        }
    }

    private static void write(TableWriter<String, Long, String> writer) {
        assertThatIllegalArgumentException().isThrownBy(() -> writer.row("").put("events", 1L, "x", Duration.ZERO));
        List.of(
                        writer.row("").put("old", 1L, "deleted with the row"),
                        writer.row("")
                                .put("old", 2L, "so is this")
                                .deleteRow()
                                .put("events", 1L, "one")
                                .put("events", 2L, "two"),
                        writer.row("").delete("events", 2L).delete("events", 3L).put("events", 3L, "three"),
                        writer.row("").put("events", 4L, "four", HOUR).put("events", 5L, "brief", Duration.ofMillis(1)),
                        writer.row("").put("last", 0L, "done"))
                .stream()
                .map(Mutation::send)
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Nothing listens on a node's address, which is only passed around. */
    private TableNode<String, Long, String> node(Broker broker, String application, String name) throws Exception {
        return table.node(Map.of(
                "application.id",
                application,
                "bootstrap.servers",
                broker.address(),
                "application.server",
                Broker.HOST + ":" + Broker.freePort(),
                "state.dir",
                directory.resolve(name).toString(),
                // A node ignores these two, which would lose mutations.
                "auto.offset.reset",
                "latest",
                "processing.exception.handler",
                LogAndContinueProcessingExceptionHandler.class,
                "heartbeat.interval.ms",
                200));
    }

    private static boolean isRestoringStandby(TableNode<?, ?, ?> node) {
        return node.streams().metadataForLocalThreads().stream()
                        .anyMatch(thread -> !thread.standbyTasks().isEmpty())
                && node.streams().allLocalStorePartitionLags().values().stream()
                        .flatMap(lags -> lags.values().stream())
                        .anyMatch(lag -> lag.currentOffsetPosition() > 0);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!holds(condition)) {
            Thread.sleep(50);
        }
    }

    private static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (InvalidStateStoreException notYet) {
            return false;
        }
    }
}
