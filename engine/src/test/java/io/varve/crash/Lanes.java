package io.varve.crash;

import io.varve.core.internal.system.Handle;
import io.varve.core.internal.system.Scheduler;
import io.varve.testkit.SimulatedScheduler;
import java.util.function.BooleanSupplier;

/** A simulated scheduler that knows which lane is running. */
final class Lanes implements Scheduler {
    final SimulatedScheduler simulated;
    private Lane running;

    Lanes(long seed) {
        simulated = new SimulatedScheduler(seed);
    }

    /** Null while the user's own call is running. */
    Lane running() {
        return running;
    }

    void drain(Lane lane) {
        while (simulated.queued(lane) > 0) {
            simulated.runOne(lane);
        }
    }

    @Override
    public void execute(Lane lane, Runnable task) {
        simulated.execute(lane, () -> {
            Lane outer = running;
            running = lane;
            try {
                task.run();
            } finally {
                running = outer;
            }
        });
    }

    @Override
    public Handle onTick(Runnable tick) {
        return simulated.onTick(tick);
    }

    @Override
    public boolean await(BooleanSupplier condition) {
        return simulated.await(condition);
    }

    @Override
    public void signal() {
        simulated.signal();
    }

    @Override
    public void pause(long nanos) {
        simulated.pause(nanos);
    }

    @Override
    public void close() {
        simulated.close();
    }
}
