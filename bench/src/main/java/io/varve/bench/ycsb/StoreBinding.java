package io.varve.bench.ycsb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.bench.store.Store;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Vector;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/** YCSB's calls on one table of a store. A record is a row, and {@code field7} its column 7. One for each thread. */
@SuppressWarnings({"JdkObsolete", "NonApiType"}) // YCSB's signatures have Vector and HashMap.
public class StoreBinding extends DB {
    private static final String FIELD_PREFIX = "field";
    private static final String[] COMMON_FIELDS =
            IntStream.range(0, 100).mapToObj(i -> FIELD_PREFIX + i).toArray(String[]::new);

    private Store.@Nullable Client client;

    public StoreBinding(Store.Client client) {
        this.client = client;
    }

    /** For YCSB's own client, which gives a binding its properties only after making it. */
    StoreBinding() {}

    final void attach(Store.Client opened) {
        client = opened;
    }

    final Store.Client client() {
        return Objects.requireNonNull(client, "init was not called");
    }

    @Override
    public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
        byte[] row = key.getBytes(US_ASCII);
        if (fields == null) {
            client().readRow(row, (unused, column, value) -> result.put(field(column), copy(value)));
        } else {
            for (String field : fields) {
                byte[] value = client().get(row, column(field));
                if (value != null) {
                    result.put(field, copy(value));
                }
            }
        }
        return result.isEmpty() ? Status.NOT_FOUND : Status.OK;
    }

    @Override
    public Status scan(
            String table,
            String firstKey,
            int records,
            @Nullable Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        client().readRows(firstKey.getBytes(US_ASCII), records, new Store.Visitor() {
            private byte[] currentRow = {};
            private HashMap<String, ByteIterator> current = new HashMap<>();

            @Override
            public void visit(byte[] row, long column, byte[] value) {
                if (!Arrays.equals(row, currentRow)) {
                    currentRow = row.clone();
                    current = new HashMap<>();
                    result.add(current);
                }
                String field = field(column);
                if (fields == null || fields.contains(field)) {
                    current.put(field, copy(value));
                }
            }
        });
        return Status.OK;
    }

    /** The core workload writes either one field or all of them. */
    @Override
    public Status update(String table, String key, Map<String, ByteIterator> values) {
        if (values.size() != 1) {
            return insert(table, key, values);
        }
        values.forEach((field, value) -> client().put(key.getBytes(US_ASCII), column(field), value.toArray()));
        return Status.OK;
    }

    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        byte[][] columns = new byte[values.size()][];
        values.forEach((field, value) -> columns[column(field)] = value.toArray());
        client().putAll(key.getBytes(US_ASCII), 0, columns);
        return Status.OK;
    }

    @Override
    public Status delete(String table, String key) {
        client().deleteRow(key.getBytes(US_ASCII));
        return Status.OK;
    }

    private static int column(String field) {
        return Integer.parseInt(field, FIELD_PREFIX.length(), field.length(), 10);
    }

    private static String field(long column) {
        return column < COMMON_FIELDS.length ? COMMON_FIELDS[(int) column] : FIELD_PREFIX + column;
    }

    /** A client may reuse the array. */
    private static ByteIterator copy(byte[] value) {
        return new ByteArrayByteIterator(value.clone());
    }
}
