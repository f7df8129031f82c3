package io.varve.server.internal.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one connection's statements off the event loop, since any of them may block. Waking a thread costs more than
 * most statements do, so one lane runs all that wait, and their answers leave together. More lanes open when statements
 * are slow or one is stuck. Each connection can always have its first lane, so none waits for another's.
 */
final class Lanes {
    /** A request of some size, and what makes the frame that answers it without ever throwing. */
    record Job(int bytes, Supplier<ByteBuf> answer) {}

    private static final int MAX_LANES = 32;
    private static final int MAX_REQUESTS = 1024;
    private static final int MAX_REQUEST_BYTES = 16 << 20;
    /** How many are worth having for statements that never block. */
    private static final int BUSY_LANES = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    private static final int ANSWERS_PER_FLUSH = 32;
    private static final long SLOW_NANOS = 100_000;

    private final Node node;
    private final EventLoop loop;
    private final Outbox outbox;
    private final Queue<Job> waiting = new ArrayDeque<>();
    private int lanes;
    private int unanswered;
    private long unansweredBytes;
    private long answered;
    private long usualNanos;
    private boolean watching;

    Lanes(Node node, EventLoop loop, Outbox outbox) {
        this.node = node;
        this.loop = loop;
        this.outbox = outbox;
    }

    synchronized void add(Job job) {
        waiting.add(job);
        unanswered++;
        unansweredBytes += job.bytes;
    }

    synchronized boolean isFull() {
        return unanswered >= MAX_REQUESTS || unansweredBytes >= MAX_REQUEST_BYTES;
    }

    synchronized boolean isIdle() {
        return unanswered == 0;
    }

    /** Drops what has not started. */
    synchronized void abandon() {
        unanswered -= waiting.size();
        waiting.clear();
    }

    /** Sees to it that what waits will run, and that no answer waits long for the next. On the event loop. */
    void advance() {
        for (int wanted = wantedLanes(); wanted > 0 && claimLane(); wanted--) {
            node.workers().execute(this::runLane);
        }
        watch();
    }

    private synchronized int wantedLanes() {
        return usualNanos > SLOW_NANOS ? Math.min(waiting.size(), unanswered - lanes) : 1 - lanes;
    }

    private synchronized boolean claimLane() {
        if (waiting.isEmpty()
                || outbox.isFull()
                || lanes == MAX_LANES
                || (lanes > 0 && !node.spareLanes().tryAcquire())) {
            return false;
        }
        lanes++;
        return true;
    }

    private synchronized void watch() {
        if (!watching && lanes > 0 && !waiting.isEmpty() && !outbox.isFull()) {
            watching = true;
            long answeredBefore = answered;
            var unused = loop.schedule(() -> look(answeredBefore), 1, MILLISECONDS);
        }
    }

    private void look(long answeredBefore) {
        if (lags(answeredBefore) && claimLane()) {
            node.workers().execute(this::runLane);
        }
        outbox.flush();
    }

    private synchronized boolean lags(long answeredBefore) {
        watching = false;
        return answered == answeredBefore || lanes < BUSY_LANES;
    }

    private void runLane() {
        for (Job job = next(); job != null; job = next()) {
            long start = System.nanoTime();
            outbox.add(job.answer.get());
            if (finish(job, System.nanoTime() - start)) {
                outbox.flushSoon();
            }
        }
        outbox.flushSoon();
    }

    /** Null ends the lane. */
    private synchronized @Nullable Job next() {
        Job job = outbox.isFull() ? null : waiting.poll();
        if (job == null && --lanes > 0) {
            node.spareLanes().release();
        }
        return job;
    }

    /**
     * Says whether the answers so far should leave now, and not with the next look at the latest. One long statement
     * alone does not make the usual one slow.
     */
    private synchronized boolean finish(Job job, long nanos) {
        unanswered--;
        unansweredBytes -= job.bytes;
        usualNanos += (Math.min(nanos, 5 * SLOW_NANOS) - usualNanos) / 16;
        return ++answered % ANSWERS_PER_FLUSH == 0 || !watching;
    }
}
