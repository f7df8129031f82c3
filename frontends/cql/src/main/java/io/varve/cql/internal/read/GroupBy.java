package io.varve.cql.internal.read;

import io.varve.cql.internal.expr.Value;
import org.jspecify.annotations.Nullable;

/**
 * Which rows make one line of a result.
 *
 * @param size how many clustering columns decide that, or one of the two constants
 * @param function of the last of those columns, if rows need only agree in that
 */
record GroupBy(int size, @Nullable Value function) {
    static final GroupBy NOTHING = new GroupBy(-1, null);
    static final GroupBy ALL = new GroupBy(-2, null);

    boolean makesGroups() {
        return size != NOTHING.size;
    }

    boolean makesOneGroup() {
        return size == ALL.size;
    }
}
