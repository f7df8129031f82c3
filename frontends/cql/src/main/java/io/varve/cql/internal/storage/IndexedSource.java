package io.varve.cql.internal.storage;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table, narrowed to the rows that all of some indexes list. It may give others too, so the query still filters. */
public record IndexedSource(Storage table, List<Postings> postings, Predicate<StoredRow> filter) implements Source {
    @Override
    public RowStream partition(byte[] key, Slices slices, @Nullable Moment at) {
        return new IndexedRows(this, null, key, slices, requireNonNull(at));
    }

    @Override
    public RowStream scan(TokenRange tokens, byte @Nullable [] afterKey, Slices slices, @Nullable Moment at) {
        return new IndexedRows(this, tokens, afterKey, slices, requireNonNull(at));
    }

    @Override
    public long token(byte[] key) {
        return table.token(key);
    }
}
