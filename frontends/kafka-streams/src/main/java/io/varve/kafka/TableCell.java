package io.varve.kafka;

import java.time.Instant;
import java.util.Optional;

/**
 * A live cell of a {@link WideTable}.
 *
 * @param <N> the class of the name
 * @param <V> the class of the value
 * @param expiresAt empty if it has no TTL
 */
public record TableCell<N, V>(String family, N name, V value, long timestampMicros, Optional<Instant> expiresAt) {}
