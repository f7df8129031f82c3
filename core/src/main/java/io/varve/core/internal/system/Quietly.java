package io.varve.core.internal.system;

import org.jspecify.annotations.Nullable;

/** Closes files where a failure to do so tells nothing: what matters was synced, or has already failed. */
final class Quietly {
    private Quietly() {}

    static void close(@Nullable AutoCloseable file) {
        try {
            if (file != null) {
                file.close();
            }
        } catch (Exception e) {
            // The descriptor is gone all the same.
        }
    }
}
