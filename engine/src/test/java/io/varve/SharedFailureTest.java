package io.varve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SharedFailureTest {
    private static final Path FAILING = Path.of("/failing");
    private static final int ROWS = 2000;

    private final SimulatedDisk disk = new SimulatedDisk();
    private final SimulatedScheduler scheduler = new SimulatedScheduler(1);

    @Test
    void aStoreThatCannotFlushLeavesMemoryForTheOthersAndResumesLater() {
        Options options = Options.defaults().clock(new TestClock());
        try (Resources shared = Seams.resources(disk, scheduler, Seams.TINY);
                Varve failing = Varve.open(FAILING, options.resources(shared));
                Varve healthy = Varve.open(Path.of("/healthy"), options.resources(shared))) {
            disk.setListener(operation -> {
                Path file = operation.path();
                if (operation.verb() == Verb.CREATE
                        && file.startsWith(FAILING)
                        && file.toString().endsWith(".sst")) {
                    throw new StorageException("cannot create " + file + ": Input/output error", null);
                }
            });

            assertThatThrownBy(() -> fill(failing))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining(FAILING.toString());
            assertThat(fill(healthy)).isEqualTo(ROWS);

            disk.setListener(operation -> {});
            assertThat(fill(failing)).isEqualTo(ROWS);
        }
    }

    /** Writes several times the budget, and returns how many rows the store then has. */
    private long fill(Varve db) {
        var family = db.keyspace("app").family("f", Type.INT, Type.INT, Type.UTF8);
        for (int row = 0; row < ROWS; row++) {
            family.put(row, 0, "v".repeat(100));
            scheduler.runAll();
        }
        return family.rows().count();
    }
}
