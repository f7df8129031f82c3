package io.varve.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Tests the simulation, and the need for each sync: with any one of them doing nothing, some seed must fail. */
@ExtendWith(Quiet.class)
class MissingSyncTest {
    private static final int SEEDS = 200;
    static final EnumSet<SyncSite> COMMON = EnumSet.of(
            SyncSite.LOG_DATA,
            SyncSite.LOG_DIRECTORY,
            SyncSite.TABLE,
            SyncSite.TABLE_DIRECTORY,
            SyncSite.MANIFEST_EDIT,
            SyncSite.MANIFEST,
            SyncSite.MANIFEST_DIRECTORY);
    static final EnumSet<SyncSite> RARE = EnumSet.complementOf(COMMON);

    @Test
    void theListOfSyncSitesIsComplete() {
        Set<SyncSite> seen = EnumSet.noneOf(SyncSite.class);
        for (long seed = 1; seed <= 20 && seen.size() < SyncSite.values().length; seed++) {
            new Simulation(seed, new Tally(), sync -> {
                        seen.add(SyncSite.of(sync));
                        return false;
                    })
                    .run();
        }
        assertThat(seen).containsExactly(SyncSite.values());
    }

    @ParameterizedTest
    @FieldSource("COMMON")
    void theSimulationFailsWhenACommonSyncIsLeftOut(SyncSite site) {
        requireMissed(site);
    }

    @ParameterizedTest
    @FieldSource("RARE")
    @Tag("slow")
    void theSimulationFailsWhenARareSyncIsLeftOut(SyncSite site) {
        requireMissed(site);
    }

    private static void requireMissed(SyncSite site) {
        assertThatThrownBy(() -> {
                    for (long seed = 1; seed <= SEEDS; seed++) {
                        new Simulation(seed, new Tally(), site::isMaking).run();
                    }
                })
                .hasMessageContaining("--seed")
                .cause()
                .hasMessageContaining("after a power cut");
    }
}
