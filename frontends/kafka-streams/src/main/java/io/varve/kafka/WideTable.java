package io.varve.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;

/**
 * A wide-column table across machines. A {@link TableWriter} sends each change of a row to a topic, keyed by the row
 * key, and each {@link TableNode} applies its partitions to Varve. Immutable. All writers and nodes of a table must
 * describe it alike.
 *
 * @param <R> the class of the row keys
 * @param <N> the class of the column names, which sort by their serialized bytes, unsigned
 * @param <V> the class of the values
 */
public final class WideTable<R, N, V> {
    private static final Duration MAX_GRACE = Duration.ofDays(365_000);

    final String topic;
    final Serde<R> rows;
    final Serde<N> names;
    final Serde<V> values;
    final Duration grace;

    private WideTable(String topic, Serde<R> rows, Serde<N> names, Serde<V> values, Duration grace) {
        this.topic = requireNonNull(topic, "the topic");
        this.rows = requireNonNull(rows, "the serde of row keys");
        this.names = requireNonNull(names, "the serde of names");
        this.values = requireNonNull(values, "the serde of values");
        this.grace = grace;
    }

    /** The topic must exist, must not be compacted, and must keep its number of partitions for good. */
    public static <R, N, V> WideTable<R, N, V> of(String topic, Serde<R> rows, Serde<N> names, Serde<V> values) {
        return new WideTable<>(topic, rows, names, values, Duration.ofDays(10));
    }

    /**
     * How long a deletion, or a cell since it expired, is kept to hide older writes that arrive late. It is 10 days by
     * default, and should be longer than the topic's retention.
     */
    public WideTable<R, N, V> withGrace(Duration period) {
        if (period.isNegative() || period.compareTo(MAX_GRACE) > 0) {
            throw new IllegalArgumentException("the grace period must be from zero to 1000 years, not " + period);
        }
        return new WideTable<>(topic, rows, names, values, period);
    }

    /** The settings are a Kafka producer's. The writer chooses the serializers, the partitioning and {@code acks}. */
    public TableWriter<R, N, V> writer(Map<String, ?> settings) {
        return new TableWriter<>(this, settings);
    }

    /**
     * A node that is yet to be started. The settings are Kafka Streams', and must have {@code application.server}. The
     * node chooses exactly-once processing and transactional stores, and one standby unless told otherwise.
     */
    public TableNode<R, N, V> node(Map<String, ?> settings) {
        return new TableNode<>(this, settings);
    }

    byte[] rowBytes(R row) {
        return serialize(rows, row, "the row key");
    }

    byte[] nameBytes(N name) {
        return serialize(names, name, "the column name");
    }

    byte[] valueBytes(V value) {
        return serialize(values, value, "the value");
    }

    private <T> byte[] serialize(Serde<T> serde, T item, String what) {
        return requireNonNull(serde.serializer().serialize(topic, requireNonNull(item, what)), what);
    }
}
