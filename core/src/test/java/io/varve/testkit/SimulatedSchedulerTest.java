package io.varve.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.core.internal.system.Scheduler.Lane;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulatedSchedulerTest {
    @Test
    void theSeedInterleavesLanesAndEachLaneKeepsItsOrder() {
        assertThat(LongStream.range(0, 50).mapToObj(SimulatedSchedulerTest::order))
                .containsOnly("12x", "1x2", "x12");
    }

    @Test
    void aWaitTicksAndRunsTasksUntilItEndsOrIsHopeless() {
        var scheduler = new SimulatedScheduler(1);
        var runs = new AtomicInteger();
        scheduler.onTick(() -> scheduler.execute(Lane.LOG, runs::incrementAndGet));

        assertThat(scheduler.await(() -> runs.get() == 3)).isTrue();
        assertThatThrownBy(() -> scheduler.await(() -> false)).hasMessageStartingWith("deadlock");
    }

    private static String order(long seed) {
        var order = new StringBuilder();
        try (var scheduler = new SimulatedScheduler(seed)) {
            scheduler.execute(Lane.FLUSH, () -> order.append('1'));
            scheduler.execute(Lane.FLUSH, () -> order.append('2'));
            scheduler.execute(Lane.LOG, () -> order.append('x'));
        }
        return order.toString();
    }
}
