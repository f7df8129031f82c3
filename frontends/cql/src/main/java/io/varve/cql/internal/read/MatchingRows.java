package io.varve.cql.internal.read;

import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.StoredRow;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stored rows that a query shows: those that pass its filters, and a row for static cells that have no other. */
final class MatchingRows implements RowStream {
    private final RowStream stored;
    private final Predicate<StoredRow> filter;
    private final boolean showsBareStatics;
    private final boolean distinct;
    /** A partition that an earlier page has shown rows of. */
    private final byte @Nullable [] resumed;

    private @Nullable StoredRow ahead;

    MatchingRows(
            RowStream stored,
            Predicate<StoredRow> filter,
            boolean showsBareStatics,
            boolean distinct,
            byte @Nullable [] resumed) {
        this.stored = stored;
        this.filter = filter;
        this.showsBareStatics = showsBareStatics;
        this.distinct = distinct;
        this.resumed = resumed;
    }

    @Override
    public @Nullable StoredRow next() {
        for (StoredRow row = take(); row != null; row = take()) {
            boolean shown = !row.isStatic()
                    || (showsBareStatics && !row.partition().hasKey(resumed) && (distinct || isBare(row)));
            if (shown && distinct) {
                stored.skipPartition();
            }
            if (shown && filter.test(row)) {
                return row;
            }
        }
        return null;
    }

    /** If a row is ahead, the last one was all that its partition had. */
    @Override
    public void skipPartition() {
        if (ahead == null) {
            stored.skipPartition();
        }
    }

    @Override
    public void close() {
        stored.close();
    }

    private boolean isBare(StoredRow statics) {
        ahead = stored.next();
        return ahead == null || !ahead.partition().hasKey(statics.partition().key());
    }

    private @Nullable StoredRow take() {
        StoredRow row = ahead != null ? ahead : stored.next();
        ahead = null;
        return row;
    }
}
