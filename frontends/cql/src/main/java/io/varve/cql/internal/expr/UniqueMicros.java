package io.varve.cql.internal.expr;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The times for one store's {@code now()}. Each is above the last, so that the UUIDs sort in the order in which they
 * were made, even across a small step back of the clock. After a large one they follow the clock: it was wrong before,
 * and they would otherwise show that wrong time for as long as the step. Thread-safe.
 */
public final class UniqueMicros {
    private static final long MAX_LEAD_MICROS = 60_000_000;

    private final AtomicLong last = new AtomicLong(Long.MIN_VALUE);

    public long next(Instant now) {
        return last.accumulateAndGet(
                now.toEpochMilli() * 1000,
                (previous, present) ->
                        previous >= present && previous - present < MAX_LEAD_MICROS ? previous + 1 : present);
    }
}
