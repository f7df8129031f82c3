package io.varve.threads;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Batch;
import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Query;
import io.varve.Snapshot;
import io.varve.Type;
import io.varve.Varve;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.LongStream;

/**
 * Numbered batches from a few writers, across three families. Each writer's last number settles all that its rows must
 * hold, so any read shows whether it saw whole batches and a prefix of the commit order.
 */
final class Workload {
    static final int WRITERS = 3;
    private static final int WINDOW = 20;

    /** For each writer, its last batch, and the others' that had been acknowledged before that one began. */
    final ColumnFamily<Long, Long, Long> heads;
    /** Two rows for each writer, which every batch deletes and writes anew under shifting names. */
    final ColumnFamily<Long, Long, Long> rewritten;
    /** For each writer, a column for each of its latest batches. */
    final ColumnFamily<Long, Long, Long> window;

    private final Varve db;
    private final AtomicLongArray begun = new AtomicLongArray(WRITERS);
    private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);

    Workload(Varve db) {
        this.db = db;
        FamilyOptions options = FamilyOptions.defaults().gcGrace(Duration.ZERO).compactionThresholds(2, 4);
        heads = db.keyspace("one").family("Heads", Type.LONG, Type.LONG, Type.LONG, options.versions(2));
        rewritten = db.keyspace("one").family("Rewritten", Type.LONG, Type.LONG, Type.LONG, options);
        window = db.keyspace("two").family("Window", Type.LONG, Type.LONG, Type.LONG, options);
        long[] stored = verify();
        for (int writer = 0; writer < WRITERS; writer++) {
            begun.set(writer, stored[writer]);
            acknowledged.set(writer, stored[writer]);
        }
    }

    /** Commits a writer's next batch. One that throws is tried again by the next call. */
    void write(int writer) {
        long number = acknowledged.get(writer) + 1;
        batch(writer, number).commit();
        acknowledge(writer, number);
    }

    Batch batch(int writer, long number) {
        begun.set(writer, number);
        long own = writer;
        Batch batch = db.batch();
        for (int other = 0; other < WRITERS; other++) {
            batch.put(heads, own, (long) other, other == writer ? number : acknowledged.get(other));
        }
        for (long row : List.of(own, own + WRITERS)) {
            batch.deleteRow(rewritten, row);
            rewrittenNames(number).forEach(name -> batch.put(rewritten, row, name, number));
        }
        return batch.put(window, own, number, number).delete(window, own, number - WINDOW);
    }

    void acknowledge(int writer, long number) {
        acknowledged.accumulateAndGet(writer, number, Math::max);
    }

    long[] acknowledged() {
        return copy(acknowledged);
    }

    long[] begun() {
        return copy(begun);
    }

    /** Checks all three families at one moment, and returns each writer's last batch. */
    long[] verify() {
        try (Snapshot snapshot = db.snapshot()) {
            return verify(snapshot);
        }
    }

    long[] verify(Snapshot snapshot) {
        long[] last = lastBatches(heads.rows().at(snapshot));
        for (int writer = 0; writer < WRITERS; writer++) {
            assertThat(readRewritten(rewritten.rows(rowsOf(writer)).at(snapshot)))
                    .isEqualTo(last[writer]);
            assertThat(readWindow(window.row((long) writer).at(snapshot))).isEqualTo(last[writer]);
        }
        return last;
    }

    /** Each writer's last batch, which must come with every batch that was acknowledged before it began. */
    static long[] lastBatches(Query<Long, Long, Long> heads) {
        long[] last = new long[WRITERS];
        long[] needed = new long[WRITERS];
        heads.byRow().forEach(row -> {
            assertThat(row.columns()).hasSize(WRITERS);
            for (Column<Long, Long> column : row.columns()) {
                long[] into = column.name().equals(row.key()) ? last : needed;
                into[column.name().intValue()] = Math.max(into[column.name().intValue()], column.value());
            }
        });
        assertNotBehind(last, needed);
        return last;
    }

    /** The one batch that a writer's rewritten rows show, whole. */
    static long readRewritten(Query<Long, Long, Long> rows) {
        List<Column<Long, Long>> columns = rows.list();
        long number = columns.isEmpty() ? 0 : columns.get(0).value();
        List<Long> names = new ArrayList<>(rewrittenNames(number));
        names.addAll(rewrittenNames(number));
        assertThat(columns.stream().map(Column::name).toList()).isEqualTo(names);
        assertThat(columns).allMatch(column -> column.value() == number);
        return number;
    }

    /** The last batch in a writer's window, which must have no gap and nothing that was deleted. */
    static long readWindow(Query<Long, Long, Long> row) {
        List<Long> numbers = row.list().stream().map(Column::value).sorted().toList();
        long last = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
        assertThat(numbers).isEqualTo(range(Math.max(1, last - WINDOW + 1), last + 1));
        return last;
    }

    static List<Long> rowsOf(long writer) {
        return List.of(writer, writer + WRITERS);
    }

    static void assertNotBehind(long[] later, long[] earlier) {
        for (int writer = 0; writer < WRITERS; writer++) {
            assertThat(later[writer]).as("the last batch of writer %d", writer).isGreaterThanOrEqualTo(earlier[writer]);
        }
    }

    private static List<Long> rewrittenNames(long number) {
        return number == 0 ? List.of() : range(number % 7, number % 7 + 3);
    }

    private static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    private static long[] copy(AtomicLongArray numbers) {
        return LongStream.range(0, WRITERS).map(i -> numbers.get((int) i)).toArray();
    }
}
