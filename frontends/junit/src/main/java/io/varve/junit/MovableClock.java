package io.varve.junit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** The system's clock, plus whatever a test has added. It keeps running, as the clocks of drivers do. Thread-safe. */
public final class MovableClock extends Clock {
    private final AtomicReference<Duration> lead;
    private final ZoneId zone;

    /** Starts at the present, in UTC. */
    public MovableClock() {
        this(new AtomicReference<>(Duration.ZERO), ZoneOffset.UTC);
    }

    private MovableClock(AtomicReference<Duration> lead, ZoneId zone) {
        this.lead = lead;
        this.zone = zone;
    }

    /**
     * Jumps ahead. Cells whose TTL has then run out are gone from the next read on.
     *
     * @throws IllegalArgumentException if the step is negative, since a store's time never goes back
     */
    public void advance(Duration step) {
        if (step.isNegative()) {
            throw new IllegalArgumentException("the clock moves only forward, not by " + step);
        }
        lead.accumulateAndGet(step, Duration::plus);
    }

    @Override
    public Instant instant() {
        return Instant.now().plus(lead.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    /** The same clock in another zone: moving either moves both. */
    @Override
    public MovableClock withZone(ZoneId other) {
        return new MovableClock(lead, other);
    }
}
