package io.varve.kafka;

import java.time.Instant;
import java.util.Optional;

/**
 * A cell of a {@link WideTable} that was live when it was read. It is a copy, which the caller may keep and share. Two
 * are equal if all their parts are.
 *
 * @param <N> the class of the name
 * @param <V> the class of the value
 */
public sealed interface TableCell<N, V> permits TableNode.Cell {
    /** The family that holds the column. */
    String family();

    /** The column's name. */
    N name();

    /** The column's value. */
    V value();

    /** When its mutation was sent, by the writer's clock, in microseconds since 1970. */
    long timestampMicros();

    /** Empty if it has no TTL. */
    Optional<Instant> expiresAt();
}
