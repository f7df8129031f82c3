package io.varve.threads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.varve.KeyValues;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.StoreInUseException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A directory has one owner at a time, and a dead one leaves nothing to clean up. */
class OwnershipTest extends Stores {
    private static final String OPEN = "open";

    /** Opens a store, writes to it, prints the outcome, and holds on until its input ends. */
    static final class OtherProcess {
        public static void main(String[] args) throws IOException {
            try (Varve db = Varve.open(Path.of(args[0]))) {
                counts(db).put("other", 1L);
                System.out.println(OPEN);
                System.in.readAllBytes();
            } catch (StoreInUseException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @Test
    void aSecondOpenFailsHereAndInAnotherProcess() throws Exception {
        try (Varve db = open()) {
            assertRefused("this process");
            Process other = startOtherProcess();
            other.getOutputStream().close();
            assertThat(other.inputReader(UTF_8).readLine()).contains("another process");
            assertThat(other.waitFor()).isZero();
            counts(db).put("own", 1L);
        }
    }

    @Test
    void theStoreOfAKilledOwnerOpensWithItsWrites() throws Exception {
        Process owner = startOtherProcess();
        try {
            assertThat(owner.inputReader(UTF_8).readLine()).isEqualTo(OPEN);
            assertRefused("another process");
        } finally {
            owner.destroyForcibly().waitFor();
        }
        try (Varve db = open()) {
            assertThat(counts(db).get("other")).contains(1L);
        }
    }

    @Test
    void threadsThatRaceToCreateAndOpenTakeTurns() {
        var owners = new AtomicInteger();
        try (var crew = new Crew()) {
            for (int i = 0; i < 4; i++) {
                crew.start(() -> {
                    for (int turn = 0; turn < 3; turn++) {
                        crew.await(() -> tryToOwn(owners));
                    }
                });
            }
        }
        try (Varve db = open()) {
            assertThat(counts(db).get("turns")).contains(12L);
        }
    }

    private boolean tryToOwn(AtomicInteger owners) {
        try (Varve db = open()) {
            assertThat(owners.incrementAndGet()).isOne();
            counts(db).put("turns", counts(db).get("turns").orElse(0L) + 1);
            owners.decrementAndGet();
            return true;
        } catch (StoreInUseException e) {
            return false;
        }
    }

    private void assertRefused(String owner) {
        assertThatExceptionOfType(StoreInUseException.class)
                .isThrownBy(this::open)
                .withMessageContainingAll(root.resolve("store").toString(), owner);
    }

    private Process startOtherProcess() throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherProcess.class.getName(),
                        root.resolve("store").toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static KeyValues<String, Long> counts(Varve db) {
        return db.keyspace("app").keyValues("Counts", Type.UTF8, Type.LONG);
    }
}
