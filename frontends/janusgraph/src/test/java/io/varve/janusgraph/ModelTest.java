package io.varve.janusgraph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyIterator;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.janusgraph.diskstorage.keycolumnvalue.KeySlicesIterator;
import org.janusgraph.diskstorage.keycolumnvalue.MultiSlicesQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of read against sorted maps, with names that are prefixes of each other and need escaping. */
class ModelTest extends StoreFixture {
    private static final String ALPHABET = "\u0000\u0001\u0002a\u00ff";

    private final TreeMap<String, TreeMap<String, String>> model = new TreeMap<>();
    private Random random;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void readsAgreeWithTheModel(long seed) throws BackendException {
        random = new Random(seed);
        for (int round = 1; round <= 40; round++) {
            String where = "seed " + seed + ", round " + round;
            StoreTransaction transaction = begin();
            mutate(transaction);
            mutate(transaction);
            checkSlices(transaction, where + ", uncommitted");
            transaction.commit();
            if (round % 15 == 0) {
                reopen();
            }
            checkSlices(begin(), where);
            checkScans(where);
        }
    }

    private void mutate(StoreTransaction transaction) throws BackendException {
        Map<StaticBuffer, KCVMutation> rows = new HashMap<>();
        for (String key : Stream.generate(() -> name(1)).limit(8).distinct().toList()) {
            TreeMap<String, String> row = model.computeIfAbsent(key, unused -> new TreeMap<>());
            List<String> deleted = row.keySet().stream()
                    .filter(column -> random.nextInt(3) == 0)
                    .toList();
            deleted.forEach(row::remove);
            List<Entry> added = new ArrayList<>();
            for (int i = random.nextInt(5); i > 0; i--) {
                String column = name(1);
                row.put(column, name(0).repeat(random.nextInt(60)));
                added.add(entry(column, row.get(column)));
            }
            rows.put(
                    buffer(key),
                    new KCVMutation(
                            added, deleted.stream().map(StoreFixture::buffer).toList()));
        }
        manager.mutateMany(Map.of(STORE, rows), transaction);
    }

    private void checkSlices(StoreTransaction transaction, String where) throws BackendException {
        for (int i = 0; i < 5; i++) {
            SliceQuery query = query();
            List<StaticBuffer> keys =
                    Stream.generate(() -> buffer(name(0))).limit(3L * i).toList();
            var rows = store.getSlice(keys, query, transaction);
            assertThat(rows.keySet()).as(where).hasSameElementsAs(keys);
            for (StaticBuffer key : keys) {
                List<String> expected = expected(text(key), query);
                assertThat(cells(rows.get(key).iterator())).as(where).isEqualTo(expected);
                assertThat(read(text(key), query, transaction)).as(where).isEqualTo(expected);
            }
        }
    }

    private void checkScans(String where) throws BackendException {
        SliceQuery query = query();
        String from = name(0);
        String to = name(0);
        List<String> present = keysWith(List.of(query));
        assertThat(keys(store.getKeys(query, begin()))).as(where).isEqualTo(present);

        KeyIterator range = store.getKeys(new KeyRangeQuery(buffer(from), buffer(to), query), begin());
        for (String key : present) {
            if (key.compareTo(from) >= 0 && key.compareTo(to) < 0) {
                assertThat(text(range.next())).as(where).isEqualTo(key);
                assertThat(cells(range.getEntries())).as(where).isEqualTo(expected(key, query));
            }
        }
        assertThat(range.hasNext()).as(where).isFalse();

        List<SliceQuery> queries = Stream.of(query, query(), query()).distinct().toList();
        KeySlicesIterator slices = store.getKeys(new MultiSlicesQuery(queries), begin());
        for (String key : keysWith(queries)) {
            assertThat(text(slices.next())).as(where).isEqualTo(key);
            for (SliceQuery each : queries) {
                assertThat(cells(slices.getEntries().get(each))).as(where).isEqualTo(expected(key, each));
            }
        }
        assertThat(slices.hasNext()).as(where).isFalse();
    }

    private List<String> keysWith(List<SliceQuery> queries) {
        return model.keySet().stream()
                .filter(key ->
                        queries.stream().anyMatch(query -> !expected(key, query).isEmpty()))
                .toList();
    }

    private List<String> expected(String key, SliceQuery query) {
        return model.getOrDefault(key, new TreeMap<>()).entrySet().stream()
                .filter(cell -> query.contains(buffer(cell.getKey())))
                .limit(query.getLimit())
                .map(cell -> cell.getKey() + "=" + cell.getValue())
                .toList();
    }

    private SliceQuery query() {
        SliceQuery query = slice(random.nextBoolean() ? "" : name(0), random.nextBoolean() ? "\u00ff\u00ff" : name(0));
        return random.nextBoolean() ? query : query.setLimit(random.nextInt(4));
    }

    private String name(int leastLength) {
        var name = new StringBuilder();
        for (int i = random.nextInt(leastLength, 4); i > 0; i--) {
            name.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
        }
        return name.toString();
    }
}
