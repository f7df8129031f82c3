package io.varve.engine.internal.store;

import io.varve.error.InvalidInputException;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** The user's clock. For expiry it never runs backward, so nothing that has expired returns. */
public final class StoreClock {
    // The years 0 to 9999. A timestamp from a wilder reading could overflow, and would raise all later ones for good.
    private static final long MIN_SECOND = -62_167_219_200L;
    private static final long MAX_SECOND = 253_402_300_799L;

    private final Clock clock;
    private final AtomicLong highestMillis = new AtomicLong(Long.MIN_VALUE);

    StoreClock(Clock clock) {
        this.clock = clock;
    }

    /** The highest time seen since the store was opened. */
    public long nowMillis() {
        try {
            long millis = clock.millis();
            if (millis < MIN_SECOND * 1_000 || millis > MAX_SECOND * 1_000 + 999) {
                throw outOfRange(Instant.ofEpochMilli(millis));
            }
            return observe(millis);
        } catch (ArithmeticException e) {
            throw outOfRange(clock.instant());
        }
    }

    /** The clock as it stands, for timestamps. */
    long readMicros() {
        Instant now = clock.instant();
        if (now.getEpochSecond() < MIN_SECOND || now.getEpochSecond() > MAX_SECOND) {
            throw outOfRange(now);
        }
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }

    /** Takes note of a reading, and returns the highest so far. */
    long observe(long millis) {
        long highest = highestMillis.get();
        return millis <= highest ? highest : highestMillis.accumulateAndGet(millis, Math::max);
    }

    private static InvalidInputException outOfRange(Instant reading) {
        return new InvalidInputException("the clock shows " + reading + ", which is outside the years 0 to 9999");
    }
}
