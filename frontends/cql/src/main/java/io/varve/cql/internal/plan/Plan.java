package io.varve.cql.internal.plan;

import io.varve.cql.Footprint;
import io.varve.cql.internal.expr.Spec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that has been checked against one schema, and can run any number of times on any thread. */
public interface Plan {
    /** Those of its result, if they are known before it runs. */
    default List<Spec> columns() {
        return List.of();
    }

    /** The markers that give the partition key, if each of its columns has one. */
    default List<Integer> keyMarkers() {
        return List.of();
    }

    default Footprint footprint(Call call) {
        return new Footprint(Footprint.Kind.OTHER, 0, Long.MAX_VALUE, List.of());
    }

    /** Whether it heeds {@link Call#attempt}. */
    default boolean runsInTransactions() {
        return false;
    }

    /** Null if the schema has changed since it was made, and it has done nothing. */
    @Nullable
    Outcome run(Call call);
}
