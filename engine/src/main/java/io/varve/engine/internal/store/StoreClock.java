package io.varve.engine.internal.store;

import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** The user's clock. For expiry it never runs backward, so nothing that has expired returns. */
public final class StoreClock {
    private final Clock clock;
    private final AtomicLong highestMillis = new AtomicLong(Long.MIN_VALUE);

    StoreClock(Clock clock) {
        this.clock = clock;
    }

    /** The highest time seen since the store was opened. */
    public long nowMillis() {
        return observe(clock.millis());
    }

    /** The clock as it stands, for timestamps. */
    long readMicros() {
        Instant now = clock.instant();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }

    /** Takes note of a reading, and returns the highest so far. */
    long observe(long millis) {
        long highest = highestMillis.get();
        return millis <= highest ? highest : highestMillis.accumulateAndGet(millis, Math::max);
    }
}
