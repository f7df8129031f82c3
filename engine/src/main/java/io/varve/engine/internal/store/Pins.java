package io.varve.engine.internal.store;

import io.varve.engine.internal.manifest.Manifest;
import io.varve.error.SchemaException;
import java.util.Map;
import java.util.TreeMap;

/**
 * Fixes what readers see. The view is always pinned before the sequence number is read: runs carry no sequence
 * numbers, so the other order could meet a run with batches that the number excludes.
 */
public final class Pins {
    private final Core core;

    Pins(Core core) {
        this.core = core;
    }

    public long visibleSequence() {
        return core.journal().visible();
    }

    public Moment now(Family family) {
        return pin(family, false);
    }

    /** Sees unpublished batches too. For conditions, under the commit lock. */
    public Moment latest(Family family) {
        return pin(family, true);
    }

    /** The caller keeps the cut open during the call. */
    public Moment at(Cut cut, Family family) {
        View view = cut.views().get(family.id());
        if (view == null) {
            family.checkUsable();
            throw new SchemaException("the family " + family.schema().qualifiedName() + " is newer than the snapshot");
        }
        view.retain();
        return new Moment(view, cut.sequence(), cut.nowMillis());
    }

    public Cut cut() {
        Map<Integer, View> views = new TreeMap<>();
        // The lock stops a memtable from being frozen between one family's pin and the next.
        synchronized (core.commitLock()) {
            core.context().health().checkOpen();
            try {
                core.catalog().families().forEach(family -> views.put(family.id(), family.pin()));
                Manifest manifest = core.ledger().current().copy();
                manifest.raise(0, 0, core.timestamps().highest());
                return new Cut(views, visibleSequence(), core.context().clock().nowMillis(), manifest);
            } catch (RuntimeException | Error e) {
                views.values().forEach(View::release);
                throw e;
            }
        }
    }

    private Moment pin(Family family, boolean unpublished) {
        View view = family.pin();
        try {
            long sequence = unpublished ? core.journal().applied() : visibleSequence();
            return new Moment(view, sequence, core.context().clock().nowMillis());
        } catch (RuntimeException | Error e) { // The clock is the user's.
            view.release();
            throw e;
        }
    }
}
