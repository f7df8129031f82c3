package io.varve.engine.internal.backup;

import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.manifest.Schema;
import io.varve.error.CorruptFileException;
import org.jspecify.annotations.Nullable;

/**
 * Damage, and the keys that it may have cost.
 *
 * @param schema null if the loss may be in any family
 */
public record Finding(CorruptFileException cause, @Nullable Schema schema, KeyRange lost) {

    static Finding anywhere(CorruptFileException cause) {
        return new Finding(cause, null, KeyRange.ALL);
    }
}
