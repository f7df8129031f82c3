package io.varve;

import java.nio.file.Path;
import java.util.Optional;

/** A fault that {@link Varve#verify} or {@link Varve#salvage} found, and its cost. {@code toString} tells all. */
public sealed interface Damage permits DamageReport {
    /** The damaged or missing file. */
    Path file();

    /**
     * Whether cells may be missing after a salvage, and deleted or overwritten ones may be back. If so, the other
     * methods say where. It is false if only an index, a filter or a spare copy was hit.
     */
    boolean losesData();

    /** The keyspace and family, with a dot between. Empty if any family may be affected, as by a damaged log. */
    Optional<String> family();

    /** The first row that may be affected, in the family's order and stored type. Empty if there is no lower bound. */
    Optional<Object> firstRow();

    /** The last row that may be affected. Empty if there is no upper bound. */
    Optional<Object> lastRow();
}
