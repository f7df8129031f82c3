package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.invalid;

import org.jspecify.annotations.Nullable;

/** A compiled expression. It gives a serialized value, null or {@link #UNSET}. */
public interface Value {
    /** A bound value that was left unset. Only its identity counts. */
    @SuppressWarnings("MutablePublicArray") // It has nothing to change.
    byte[] UNSET = new byte[0];

    byte @Nullable [] get(Scope scope);

    /** Refuses an unset value. */
    default byte @Nullable [] getUnlessUnset(Scope scope, Object what) {
        byte[] value = get(scope);
        if (value == UNSET) {
            throw invalid("%s cannot be left unset", what);
        }
        return value;
    }

    /** Refuses a null too. */
    default byte[] getGiven(Scope scope, Object what) {
        byte[] value = getUnlessUnset(scope, what);
        if (value == null) {
            throw invalid("%s cannot be null", what);
        }
        return value;
    }
}
