package io.varve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SmallHeapTest {
    private static final int COLUMNS = 500_000;

    @Test
    void aRowOfThreeTimesTheHeapIsLoadedCompactedAndReadBackward(@TempDir Path directory) throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx16m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WideRow.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
                .contains("runs: 1", "last: [499999, 499998, 499997]", "columns: " + COLUMNS);
        assertThat(child.waitFor()).isZero();
    }

    static final class WideRow {
        private WideRow() {}

        public static void main(String[] args) {
            var random = new Random(1);
            byte[] value = new byte[100];
            try (Varve db = Varve.open(Path.of(args[0]), Options.defaults().memoryBytes(64 << 20))) {
                var family = db.keyspace("app").family("f", Type.UTF8, Type.INT, Type.BYTES);
                for (long i = 0; i < COLUMNS; i++) {
                    random.nextBytes(value);
                    family.put("wide", (int) (i * 7919 % COLUMNS), value); // Scattered, so that all runs overlap.
                }
                family.compact();
                var backward = family.row("wide").reversed();
                System.out.println("runs: " + family.stats().runs().size());
                System.out.println("last: " + SimulatedStore.names(backward.limit(3)));
                System.out.println("columns: " + backward.count());
            }
        }
    }
}
