package io.varve.model;

import io.varve.Seams;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/**
 * Every read of the public API equals that of a model which shares no code with the engine, whatever is flushed,
 * compacted, purged or restarted in between. {@code -Dvarve.seed} and {@code -Dvarve.tries} choose other histories.
 */
@StatisticsReport(onFailureOnly = true)
class ModelProperties {
    @Property(tries = 30, seed = "1", edgeCases = EdgeCasesMode.NONE)
    @AddLifecycleHook(Tunable.class)
    void readsMatchTheModel(@ForAll("seeds") long seed, @ForAll("histories") List<Long> steps) {
        check(seed, steps);
    }

    @Tag("slow")
    @Property(tries = 15, seed = "2", edgeCases = EdgeCasesMode.NONE)
    @AddLifecycleHook(Tunable.class)
    void readsMatchTheModelThroughLongHistories(@ForAll("seeds") long seed, @ForAll("longHistories") List<Long> steps) {
        check(seed, steps);
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    @Provide
    Arbitrary<List<Long>> histories() {
        return seeds().list().ofMaxSize(500).withSizeDistribution(RandomDistribution.uniform());
    }

    @Provide
    Arbitrary<List<Long>> longHistories() {
        return seeds().list().ofMaxSize(2000).withSizeDistribution(RandomDistribution.uniform());
    }

    private static void check(long seed, List<Long> steps) {
        Set<Event> events = EnumSet.noneOf(Event.class);
        History.run(seed, steps, Seams.TINY, events::add);
        History.run(seed, steps, Seams.NORMAL, events::add);
        events.forEach(Statistics::collect);
        Statistics.coverage(coverage -> {
            for (Event event : Event.values()) {
                coverage.check(event).count(histories -> histories > 0);
            }
        });
    }
}
