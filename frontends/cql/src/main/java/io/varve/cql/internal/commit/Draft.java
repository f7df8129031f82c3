package io.varve.cql.internal.commit;

import io.varve.Batch;
import io.varve.Varve;
import io.varve.cql.internal.storage.Moment;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction or a load has written so far, in many {@link Commit commits} that share one batch. They take no
 * locks, and are stamped as they run, because a view's cells repeat their table's timestamps.
 */
public final class Draft {
    private final Varve db;
    private final Batch batch;
    private final Moment moment;
    private @Nullable Instant time;
    private long lastMicros = Long.MIN_VALUE;
    private @Nullable Throwable failure;

    /** @param moment shows the batch's writes */
    public Draft(Varve db, Batch batch, Moment moment) {
        this.db = db;
        this.batch = batch;
        this.moment = moment;
    }

    public Moment moment() {
        return moment;
    }

    /** What a statement threw after it had added some of its writes, which cannot be taken out again. */
    public @Nullable Throwable failure() {
        return failure;
    }

    Batch batch() {
        return batch;
    }

    /** A batch has one time, so all TTLs run from that of the first write. */
    public Instant time() {
        if (time == null) {
            time = db.now();
        }
        return time;
    }

    /** The timestamp of the next statement, from one that passes what is stored, but perhaps not the earlier ones. */
    long stamp(long winningMicros) {
        lastMicros = winningMicros > lastMicros ? winningMicros : db.nextTimestampMicros();
        return lastMicros;
    }

    public void fail(Throwable cause) {
        failure = cause;
    }
}
