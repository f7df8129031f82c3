package io.varve.crash;

import io.varve.Options;
import io.varve.Seams;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A machine's two clocks, of which the wall clock may be wrong for a while. The model goes by the true time. */
final class SystemClock extends Clock {
    private final Clock truth;
    private final long bootMillis;
    private Duration error = Duration.ZERO;

    SystemClock(Clock truth, long bootMillis) {
        this.truth = truth;
        this.bootMillis = bootMillis;
    }

    /** For the image that a crash leaves. Its wall clock is right again. */
    SystemClock afterCrash(Clock newTruth, boolean rebooted) {
        return new SystemClock(newTruth, rebooted ? truth.millis() : bootMillis);
    }

    Options options() {
        return Seams.withSystemClock(this, () -> truth.millis() - bootMillis);
    }

    void whileAhead(Duration step, Runnable work) {
        error = step;
        try {
            work.run();
        } finally {
            error = Duration.ZERO;
        }
    }

    @Override
    public Instant instant() {
        return truth.instant().plus(error);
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
