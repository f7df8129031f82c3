package io.varve.engine.internal.store;

import io.varve.engine.internal.manifest.Manifest;

/**
 * The state of an open store, which its jobs share.
 *
 * @param commitLock held to commit, to freeze a memtable, to change the schema and to take a snapshot
 */
record StoreState(
        Context context, Object commitLock, Timestamps timestamps, Ledger ledger, Journal journal, Catalog catalog) {

    static StoreState of(Context context, Manifest manifest) {
        var timestamps = new Timestamps(manifest.highestTimestamp());
        var ledger = new Ledger(context, manifest, timestamps);
        return new StoreState(
                context, new Object(), timestamps, ledger, new Journal(context, ledger), new Catalog(context, ledger));
    }
}
