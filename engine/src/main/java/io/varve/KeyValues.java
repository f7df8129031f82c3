package io.varve;

import java.time.Duration;
import java.util.Optional;

/**
 * A plain sorted map, for data without columns. Thread-safe. It is a {@link #family} in which each row has the one
 * column {@link #COLUMN}; conditions, counters and upkeep are there.
 *
 * @param <K> the class of the keys
 * @param <V> the class of the values
 */
public final class KeyValues<K, V> {
    public static final String COLUMN = "v";

    private final ColumnFamily<K, String, V> family;

    KeyValues(ColumnFamily<K, String, V> family) {
        this.family = family;
    }

    public Optional<V> get(K key) {
        return family.get(key, COLUMN);
    }

    public void put(K key, V value) {
        family.put(key, COLUMN, value);
    }

    public void put(K key, V value, Duration ttl) {
        family.put(key, COLUMN, value, ttl);
    }

    public void delete(K key) {
        family.delete(key, COLUMN);
    }

    /** The entries between two keys. A key is its {@link Cursor#row}. */
    public Query<K, String, V> scan(Slice<K> keys) {
        return family.rows(keys);
    }

    public ColumnFamily<K, String, V> family() {
        return family;
    }
}
