package io.varve;

import io.varve.engine.internal.read.Leases;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.ReadView;
import io.varve.engine.internal.version.StoreSnapshot;
import io.varve.error.InvalidInputException;
import java.lang.ref.Reference;

/**
 * Families at one moment, for {@link Query#at}, a {@code get} and {@link Batch#ifUnchanged}. Its time stands still, so nothing in
 * it expires. Thread-safe. It keeps that moment's memtables and files alive, so close it.
 */
public final class Snapshot implements AutoCloseable {
    private final Varve db;
    private final StoreSnapshot stored;
    private final Leases.Lease lease;

    /** Takes over the reference. */
    Snapshot(Varve db, StoreSnapshot taken) {
        this.db = db;
        try (taken) {
            stored = taken;
            lease = db.store().leases().open(this, () -> "a snapshot of " + db, taken::retain, taken::close);
        }
    }

    /** One that its transaction closes. */
    static Snapshot forTransaction(Varve db, StoreSnapshot taken) {
        var snapshot = new Snapshot(db, taken);
        snapshot.lease.excuse();
        return snapshot;
    }

    /** Cursors that were opened on it stay valid. A second call does nothing. */
    @Override
    public void close() {
        lease.close();
    }

    Snapshot of(Varve expected) {
        if (db != expected) {
            throw new InvalidInputException("the snapshot is of another store");
        }
        return this;
    }

    ReadView pin(Family family) {
        try {
            synchronized (lease) {
                lease.checkOpen();
                return stored.read(family);
            }
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
