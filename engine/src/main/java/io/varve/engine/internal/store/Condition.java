package io.varve.engine.internal.store;

import org.jspecify.annotations.Nullable;

/** A test that a batch must pass. It runs under the commit lock, so of the user's code it calls only the clock. */
public interface Condition {
    /** Why it fails against every write so far, published or not; or null if it holds. */
    @Nullable
    String violation();
}
