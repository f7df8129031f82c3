package io.varve.server;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The system's clock, with a lead. */
public final class SteeredClock extends Clock {
    public volatile Duration lead = Duration.ZERO;

    /** Lets a test hold up a statement that reads the time. */
    volatile Runnable onRead = () -> {};

    @Override
    public Instant instant() {
        onRead.run();
        return Instant.now().plus(lead);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
