package io.varve.cql.internal.write;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.commit.Commit;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.PartialRows;
import io.varve.cql.internal.storage.PartialRows.Need;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredPartition;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.syntax.Statement.Guard;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests the IF clauses of a write or a batch against their one partition, and answers as Cassandra does. */
final class Guards {
    private final List<Step> steps;
    private final List<Step> guarded;
    private final Storage storage;
    private final Table table;
    private final byte[] key;
    private final boolean isBatch;
    /** The prefix of the row that each guarded step names; empty if it names only the static cells. */
    private final List<byte[]> prefixes = new ArrayList<>();

    /** The clustering values of the rows that are tested. */
    private final List<byte[][]> testedRows = new ArrayList<>();

    private final Set<Column> tested = new LinkedHashSet<>();
    private final NavigableMap<byte[], StoredRow> rows = new TreeMap<>(Arrays::compareUnsigned);
    private @Nullable StoredRow statics;

    Guards(List<Step> steps, boolean isBatch) {
        this.steps = steps;
        this.isBatch = isBatch;
        guarded = steps.stream().filter(step -> step.write().guard().isGiven()).toList();
        storage = guarded.get(0).write().storage();
        table = storage.table();
        key = guarded.get(0).keys().get(0);
        for (Step step : steps) {
            require(
                    step.write().storage().table() == table
                            && step.keys().stream().allMatch(other -> Arrays.equals(key, other)),
                    "a batch with IF must keep to one partition of one table");
        }
        Map<byte[], Guard> byRow = new TreeMap<>(Arrays::compareUnsigned);
        for (Step step : guarded) {
            Write write = step.write();
            boolean testsRow = write.writesRows()
                    && (write.conditions().isEmpty()
                            || write.conditions().stream()
                                    .anyMatch(each -> !each.column().isStatic()));
            byte[] prefix = Bytes.EMPTY;
            if (testsRow) {
                byte[][] clustering = write.rows(step.scope()).get(0);
                testedRows.add(clustering);
                prefix = storage.format().rowPrefix(clustering);
            }
            Guard earlier = byRow.put(prefix, write.guard());
            require(
                    earlier == null
                            || (earlier.ifNotExists() == write.guard().ifNotExists()
                                    && earlier.ifExists() == write.guard().ifExists()),
                    "the batch mixes IF EXISTS, IF NOT EXISTS or conditions for one row");
            prefixes.add(prefix);
            // Clients read the answer by position, and Cassandra puts the static columns of each statement last.
            write.conditions().stream()
                    .map(Condition::column)
                    .sorted(Comparator.comparing(Column::isStatic))
                    .forEachOrdered(tested::add);
        }
    }

    Outcome applied() {
        return Outcome.of(columns(List.of()), List.<byte[][]>of(new byte[][] {Bytes.of(true)}), null);
    }

    /** Null if they all hold. The caller holds the partition's lock. */
    @Nullable
    Outcome refusal(Commit commit) {
        StoredPartition partition = commit.partition(storage, key);
        if (storage.isOpenToJava()) {
            watch(commit, partition);
        }
        read(partition, tested::contains);
        if (allHold()) {
            return null;
        } else if (showsAll() && (statics != null || !rows.isEmpty())) {
            read(partition, this::isFetched);
            if (allHold()) { // A cell has expired between the two reads.
                return null;
            }
        }
        return answer();
    }

    private void watch(Commit commit, StoredPartition partition) {
        for (byte[][] clustering : testedRows) {
            if (table.others().isEmpty()) {
                commit.watch(partition, clustering, null);
            }
            for (Column column : showsAll() ? table.others() : tested) {
                commit.watch(partition, clustering, column);
            }
        }
    }

    /** Whether it is asked if a row exists, to which the answer shows all its columns. */
    private boolean showsAll() {
        return guarded.stream().anyMatch(step -> step.write().conditions().isEmpty());
    }

    private boolean allHold() {
        boolean holds = true;
        for (int i = 0; i < guarded.size() && holds; i++) {
            Step step = guarded.get(i);
            StoredRow row = prefixes.get(i).length == 0 ? statics : rows.get(prefixes.get(i));
            holds = step.write().conditions().isEmpty()
                    ? (row != null) == step.write().guard().ifExists()
                    : step.write().conditions().stream()
                            .allMatch(each -> each.holds(each.column().isStatic() ? statics : row, step.scope()));
        }
        return holds;
    }

    /** If only static cells are tested it reads the first row too, which tells a client that the partition exists. */
    private void read(StoredPartition partition, Predicate<Column> columns) {
        rows.clear();
        statics = null;
        List<Range> ranges = prefixes.stream()
                .filter(prefix -> prefix.length > 0)
                .map(Range::under)
                .toList();
        List<Range> all = new ArrayList<>(ranges.isEmpty() ? List.of(Range.ROWS) : ranges);
        if (table.hasStatics()) {
            all.add(Range.STATICS);
        }
        try (PartialRows stored = partition.live(Range.normalize(all), Need.of(columns))) {
            for (StoredRow row = stored.next();
                    row != null;
                    row = ranges.isEmpty() && !rows.isEmpty() ? null : stored.next()) {
                if (row.isStatic()) {
                    statics = row;
                } else {
                    rows.put(row.prefix(), row);
                }
            }
        }
    }

    private Outcome answer() {
        List<Column> shown = showsAll()
                ? table.columns()
                : Stream.concat(isBatch ? table.primaryKey().stream() : Stream.empty(), tested.stream())
                        .toList();
        List<StoredRow> found = rows.values().stream()
                .filter(row -> row.hasMarker() || hasFetched(row, false))
                .toList();
        if (found.isEmpty() && statics != null && hasFetched(statics, true)) {
            found = List.of(statics);
        }
        if (found.isEmpty()) {
            return Outcome.of(columns(List.of()), List.<byte[][]>of(new byte[][] {Bytes.of(false)}), null);
        }
        return Outcome.of(
                columns(shown), found.stream().map(row -> line(row, shown)).toList(), null);
    }

    private byte[][] line(StoredRow row, List<Column> shown) {
        byte[][] values = new byte[1 + shown.size()][];
        values[0] = Bytes.of(false);
        for (int i = 0; i < shown.size(); i++) {
            values[i + 1] = isFetched(shown.get(i)) ? row.value(shown.get(i)) : null;
        }
        return values;
    }

    /** Where all the columns are fetched, the row has a cell in one of them, or it would not have been read. */
    private boolean hasFetched(StoredRow row, boolean amongStatics) {
        return fetchesAll(amongStatics)
                || tested.stream()
                        .anyMatch(column -> column.isStatic() == amongStatics
                                && !row.cells(column).isEmpty());
    }

    /** Cassandra shows static columns that are not tested only if some are written, and likewise regular ones. */
    private boolean isFetched(Column column) {
        return column.isKey() || tested.contains(column) || fetchesAll(column.isStatic());
    }

    private boolean fetchesAll(boolean amongStatics) {
        return steps.stream().map(Step::write).anyMatch(amongStatics ? Write::writesStatics : Write::writesRows);
    }

    private List<Spec> columns(List<Column> shown) {
        return Stream.concat(
                        Stream.of(Spec.of(table, "[applied]", CqlType.BOOLEAN)),
                        shown.stream().map(column -> Spec.of(table, column.name(), column.type())))
                .toList();
    }
}
