package io.varve.cql.internal.write;

import io.varve.cql.internal.expr.Scope;
import java.util.List;

/** A write with the values of one run, and the partitions that they name. */
record Step(Write write, Scope scope, List<byte[]> keys) {
    static Step of(Write write, Scope scope) {
        return new Step(write, scope, write.keys(scope));
    }
}
