package io.varve.cql;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.type.Durations;

/**
 * A value of the type {@code duration}. Its three parts do not convert into each other, and none may differ in sign.
 */
public record CqlDuration(int months, int days, long nanos) {
    public CqlDuration {
        require(
                (months >= 0 && days >= 0 && nanos >= 0) || (months <= 0 && days <= 0 && nanos <= 0),
                "the months, days and nanoseconds of a duration must have the same sign");
    }

    /** As a CQL literal, such as {@code 1y2mo3d4h}. */
    @Override
    public String toString() {
        return Durations.format(this);
    }
}
