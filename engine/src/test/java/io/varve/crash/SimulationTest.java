package io.varve.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Quiet.class)
class SimulationTest {
    @Test
    void everyCrashLeavesAPrefixOfTheCommitsAndOneSeedGivesOneTrace() {
        List<Tally> seeds = LongStream.rangeClosed(0, 5)
                .mapToObj(seed -> simulate(seed, seed))
                .toList();
        var all = new Tally();
        seeds.forEach(all::add);

        requireVariety(all);
        assertThat(simulate(3, 3)).usingRecursiveComparison().isEqualTo(seeds.get(3));
        assertThat(seeds).extracting(seed -> seed.trace).doesNotHaveDuplicates();
    }

    /** {@code bin/campaign} goes on from here. */
    @Test
    @Tag("slow")
    void everyCrashOfManySeedsLeavesAPrefixOfTheCommits() {
        requireVariety(simulate(6, 30));
    }

    private static Tally simulate(long firstSeed, long lastSeed) {
        var tally = new Tally();
        for (long seed = firstSeed; seed <= lastSeed; seed++) {
            new Simulation(seed, tally).run();
        }
        return tally;
    }

    private static void requireVariety(Tally tally) {
        for (Phase phase : EnumSet.complementOf(EnumSet.of(Phase.OTHER))) {
            assertThat(tally.percent(phase)).as("%s in%n%s", phase, tally).isGreaterThanOrEqualTo(5);
        }
        assertThat(new long[] {
                    tally.kills,
                    tally.cutsAfterKills,
                    tally.inUpgrades,
                    tally.continued,
                    tally.checkpoints,
                    tally.backups,
                    tally.readers,
                    tally.purges,
                    tally.resumedFeeds,
                    tally.clockSteps,
                    tally.fromFormat1,
                    tally.largeBatches,
                    tally.transactions,
                    tally.groups,
                    tally.rowRanges,
                    tally.series
                })
                .as("%s", tally)
                .doesNotContain(0);
    }
}
