package io.varve.cql.internal.storage;

import io.varve.Batch;
import io.varve.Query;
import io.varve.Snapshot;
import io.varve.Transaction;

/** What all the cursors of one read see: a snapshot, or a transaction's with its own writes. */
public interface Moment {
    <R, N, V> Query<R, N, V> read(Query<R, N, V> query);

    static Moment of(Snapshot snapshot) {
        return new Moment() {
            @Override
            public <R, N, V> Query<R, N, V> read(Query<R, N, V> query) {
                return query.at(snapshot);
            }
        };
    }

    /** The store as it is now, under the writes of a batch. */
    static Moment including(Batch batch) {
        return new Moment() {
            @Override
            public <R, N, V> Query<R, N, V> read(Query<R, N, V> query) {
                return query.including(batch);
            }
        };
    }

    static Moment of(Transaction transaction) {
        return transaction::read;
    }
}
