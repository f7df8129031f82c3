package io.varve.crash;

import static io.varve.crash.Rig.ROOT;
import static io.varve.crash.Rig.ROW;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Options;
import io.varve.Seams;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a write that was not synced at its commit is kept: time, a call, and a copy of the store. */
@ExtendWith(Quiet.class)
class DurabilityTest {
    private static final Path COPY = Path.of("/copy");

    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void aPeriodicWriteIsAtRiskForHalfASecond() {
        rig.put("a", "k", "1");
        Set<List<String>> outcomes = new HashSet<>();
        rig.afterAnyPowerCut(recovered -> outcomes.add(recovered.cells("a")));
        assertThat(outcomes).contains(List.of());

        rig.scheduler.tick();
        rig.scheduler.tick();
        rig.scheduler.runAll();

        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).containsExactly("k=1"));
    }

    @Test
    void syncMakesEveryEarlierCommitDurable() {
        rig.put("a", "k", "1");

        rig.db.sync();

        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).containsExactly("k=1"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCheckpointLinksItsFilesOrElseCopiesThemDurably(boolean canLink) {
        var random = new Random(1);
        for (int i = 0; i < 200; i++) {
            rig.put("a", "k" + i, Long.toHexString(random.nextLong()));
        }
        rig.family("a").compact();
        long tableBytes = rig.db.metrics().sstableBytes();
        long usedBytes = rig.disk.usedBytes();
        rig.disk.setListener(operation -> {
            if (operation.verb() == Verb.LINK && !canLink) {
                throw new StorageException("Invalid cross-device link", null);
            }
        });

        rig.db.checkpoint(COPY);

        assertThat(rig.disk.usedBytes() - usedBytes < tableBytes).isEqualTo(canLink);
        for (int cut = 0; cut < 8; cut++) {
            try (var copy = new Rig(COPY, rig.disk.afterPowerCut(random), rig.clock)) {
                assertThat(copy.cells("a")).hasSize(200).isEqualTo(rig.cells("a"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCheckpointOrASalvagedStoreKeepsProgramOrderUnderAClockSetBack(boolean salvaged) {
        rig.put("a", "k", "first"); // Starts the log, which records its timestamp in the manifest.
        rig.clock.advance(Duration.ofSeconds(1));
        rig.put("a", "k", "old");
        if (!salvaged) {
            rig.db.checkpoint(COPY);
        }
        SimulatedDisk image = rig.disk.afterKill();
        if (salvaged) {
            assertThat(Seams.salvage(ROOT, COPY, image)).isEmpty();
        }
        rig.clock.advance(Duration.ofDays(-1));

        try (var copy = new Rig(COPY, image, rig.clock)) {
            assertThat(copy.cells("a")).containsExactly("k=old");
            copy.put("a", "k", "new");
            assertThat(copy.cells("a")).containsExactly("k=new");
        }
    }

    @Test
    void aReadOnlyOpenReplaysTheLogAndChangesNoFile() {
        rig.put("a", "k", "logged");
        SimulatedDisk image = rig.disk.afterKill();
        Set<Verb> verbs = EnumSet.noneOf(Verb.class);
        image.setListener(operation -> verbs.add(operation.verb()));

        try (Varve db =
                Seams.open(ROOT, Options.defaults().readOnly(true), image, new SimulatedScheduler(1), Seams.TINY)) {
            var family = db.keyspace("app").family("a", Type.UTF8, Type.UTF8, Type.UTF8);
            assertThat(family.get(ROW, "k")).hasValue("logged");
        }

        assertThat(verbs).isSubsetOf(Verb.INSPECT, Verb.LIST, Verb.LOCK, Verb.MAP);
    }
}
