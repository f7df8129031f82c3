package io.varve.testkit;

import io.varve.core.internal.system.Handle;
import io.varve.core.internal.system.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;

/** Background work on the caller's one thread. Nothing runs until it is asked to, and a seed orders the lanes. */
public final class SimulatedScheduler implements Scheduler {
    private static final int MAX_TICKS_PER_WAIT = 1000;
    private static final int MAX_TASKS_PER_WAIT = 1_000_000;

    private final Map<Lane, Queue<Runnable>> lanes = new EnumMap<>(Lane.class);
    private final Map<Lane, Error> refusals = new EnumMap<>(Lane.class);
    private final List<Runnable> tickers = new ArrayList<>();
    private final SplittableRandom random;
    private boolean closed;
    private long pausedNanos;

    public SimulatedScheduler(long seed) {
        random = new SplittableRandom(seed);
        for (Lane lane : Lane.values()) {
            lanes.put(lane, new ArrayDeque<>());
        }
    }

    /** Runs the oldest task of a random lane. False if none was queued. */
    public boolean runOne() {
        List<Lane> busy =
                lanes.keySet().stream().filter(lane -> queued(lane) > 0).toList();
        return !busy.isEmpty() && runOne(busy.get(random.nextInt(busy.size())));
    }

    /** Runs the oldest task of one lane. False if it had none. */
    public boolean runOne(Lane lane) {
        Runnable task = lanes.get(lane).poll();
        if (task != null) {
            task.run();
        }
        return task != null;
    }

    /** Runs tasks, and those that they queue, until none is left. */
    public void runAll() {
        for (int tasks = 0; runOne(); tasks++) {
            requireProgress(tasks, 0);
        }
    }

    /** Calls everything that was given to {@link #onTick}, once. */
    public void tick() {
        for (Runnable ticker : List.copyOf(tickers)) {
            if (tickers.contains(ticker)) {
                ticker.run();
            }
        }
    }

    public int queued(Lane lane) {
        return lanes.get(lane).size();
    }

    /** The sum of all pauses, which here take no time. */
    public long pausedNanos() {
        return pausedNanos;
    }

    /** Makes the lane's next {@link #execute} throw, as a real one does when no thread can be started. */
    public void refuseNext(Lane lane, Error error) {
        refusals.put(lane, error);
    }

    @Override
    public void execute(Lane lane, Runnable task) {
        if (closed) {
            throw new RejectedExecutionException("the scheduler is closed");
        }
        Error refusal = refusals.remove(lane);
        if (refusal != null) {
            throw refusal;
        }
        lanes.get(lane).add(task);
    }

    @Override
    public Handle onTick(Runnable tick) {
        tickers.add(tick);
        return () -> tickers.remove(tick);
    }

    /** Runs tasks, or ticks when there is none. A wait that would never end is an {@link AssertionError}. */
    @Override
    public boolean await(BooleanSupplier condition) {
        for (int tasks = 0, ticks = 0; !condition.getAsBoolean(); requireProgress(tasks, ticks)) {
            if (Thread.currentThread().isInterrupted()) {
                return false;
            }
            if (runOne()) {
                tasks++;
            } else {
                tick();
                ticks++;
            }
        }
        return true;
    }

    @Override
    public void signal() {
        // The only thread is the caller's, so nobody is waiting.
    }

    @Override
    public void pause(long nanos) {
        pausedNanos += nanos;
        runOne();
    }

    /** Like real threads, it refuses new tasks while it finishes those that it has. */
    @Override
    public void close() {
        closed = true;
        tickers.clear();
        runAll();
    }

    private static void requireProgress(int tasks, int ticks) {
        if (tasks > MAX_TASKS_PER_WAIT || ticks > MAX_TICKS_PER_WAIT) {
            throw new AssertionError("deadlock: still waiting after " + tasks + " tasks and " + ticks + " ticks");
        }
    }
}
