package io.varve.engine.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Options;
import io.varve.Seams;
import io.varve.Type;
import io.varve.Varve;
import io.varve.engine.internal.version.Family;
import io.varve.error.InterruptedCallException;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PriorityTest {
    private static final long FOR_LONG = Duration.ofHours(1).toNanos();

    @AutoClose
    private final Varve db =
            Seams.open(Path.of("/db"), Options.defaults(), new SimulatedDisk(), new SimulatedScheduler(1), Seams.TINY);

    private final Set<Family> held = Set.of(Seams.family(db.keyspace("app").family("f", Type.INT, Type.INT, Type.INT)));
    private final Priority priority = new Priority();

    @Test
    void aTurnHoldsBackOnlyOtherThreadsWritesToItsFamilies() throws InterruptedException {
        assertThat(priority.isTaken()).isFalse();
        Priority.Turn turn = priority.take();
        assertThat(turn.hold(held, FOR_LONG)).isTrue();
        assertThat(priority.isTaken()).isTrue();

        priority.admit(held::contains);
        assertThat(waits(start(() -> priority.admit(family -> false)))).isFalse();
        Thread writer = start(() -> priority.admit(held::contains));
        assertThat(waits(writer)).isTrue();

        turn.close();
        writer.join();
        assertThat(priority.isTaken()).isFalse();
    }

    @Test
    void aTurnsDeadlineRunsFromWhenItHoldsFamiliesAndThenAWaiterEndsIt() throws InterruptedException {
        Priority.Turn turn = priority.take();
        Thread next = start(() -> priority.take().close());
        assertThat(waits(next)).isTrue();

        assertThat(turn.hold(held, 0)).isTrue();
        next.join();

        assertThat(turn.hold(held, FOR_LONG)).isFalse();
    }

    @Test
    void aWaiterThatIsInterruptedLeavesTheQueue() {
        Priority.Turn turn = priority.take();
        Thread.currentThread().interrupt();
        assertThatThrownBy(priority::take).isInstanceOf(InterruptedCallException.class);
        assertThat(Thread.interrupted()).isTrue();

        turn.close();
        assertThat(priority.isTaken()).isFalse();
    }

    private static Thread start(Runnable work) {
        var thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Returns once the thread has either ended or begun to wait. */
    private static boolean waits(Thread thread) throws InterruptedException {
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            thread.join(1);
        }
        return thread.isAlive();
    }
}
