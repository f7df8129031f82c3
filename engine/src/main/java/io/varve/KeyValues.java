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
    /** The name of the one column. */
    public static final String COLUMN = "v";

    private final ColumnFamily<K, String, V> family;

    KeyValues(ColumnFamily<K, String, V> family) {
        this.family = family;
    }

    /** As {@link Columns#get}. */
    public Optional<V> get(K key) {
        return family.get(key, COLUMN);
    }

    /** Writes an entry with the family's default TTL. */
    public void put(K key, V value) {
        family.put(key, COLUMN, value);
    }

    /** Writes an entry that expires this long after the commit. Zero is never. */
    public void put(K key, V value, Duration ttl) {
        family.put(key, COLUMN, value, ttl);
    }

    /** Deletes an entry. */
    public void delete(K key) {
        family.delete(key, COLUMN);
    }

    /** The entries between two keys. A key is its {@link Cursor#row}. */
    public Query<K, String, V> scan(Slice<K> keys) {
        return family.rows(keys);
    }

    /** The family behind the map. Write no other column to it, or {@link #scan} will show that too. */
    public ColumnFamily<K, String, V> family() {
        return family;
    }
}
