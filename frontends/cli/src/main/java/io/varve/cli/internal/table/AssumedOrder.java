package io.varve.cli.internal.table;

import io.varve.cli.internal.input.Field;
import io.varve.cli.internal.text.Failure;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Tests the order that is assumed for a dump of PostgreSQL without a header. Its fields follow a CREATE TABLE, whose
 * order a CQL table does not keep. So some line must show for each two that they cannot be swapped.
 */
final class AssumedOrder {
    private static final int MAX_REMEMBERED_LINES = 1000;

    /** It has the keys that the lines would have if the two were swapped. */
    private record Pair(int one, int other, Set<List<String>> swappedKeys) {}

    private final List<ColumnSpec> columns;
    private final int keys;
    private final ValueReader trial;
    private final List<Pair> open = new ArrayList<>();
    private long lines;
    /** Whether the first field counts the lines, as only an id does. */
    private boolean isSerial = true;

    /**
     * @param columns in the order of the fields
     * @param trial one of its own, since a wrong reading must settle no convention of the file
     */
    AssumedOrder(List<ColumnSpec> columns, int keys, ValueReader trial) {
        this.columns = columns;
        this.keys = keys;
        this.trial = trial;
        for (int one = 0; one < columns.size(); one++) {
            for (int other = one + 1; other < columns.size(); other++) {
                open.add(new Pair(one, other, new HashSet<>()));
            }
        }
    }

    void see(IntFunction<Field> fields) {
        lines++;
        isSerial = isSerial && fields.apply(0).text().equals(Long.toString(lines));
        open.removeIf(pair -> !fits(fields.apply(pair.one), pair.other)
                || !fits(fields.apply(pair.other), pair.one)
                || repeatsKey(pair, fields));
    }

    /** After the last line. */
    void check() {
        open.removeIf(pair -> isSerial && pair.one == 0);
        if (!open.isEmpty()) {
            throw new Failure("the file has no header, and nothing in it tells "
                    + columns.get(open.get(0).one).name() + " from "
                    + columns.get(open.get(0).other).name() + "; give the order of its fields with --header");
        }
    }

    private boolean repeatsKey(Pair pair, IntFunction<Field> fields) {
        if (pair.one >= keys || pair.other < keys || lines > MAX_REMEMBERED_LINES) {
            return false;
        }
        return !pair.swappedKeys.add(IntStream.range(0, keys)
                .mapToObj(
                        key -> fields.apply(key == pair.one ? pair.other : key).text())
                .toList());
    }

    private boolean fits(Field field, int column) {
        try {
            return trial.read(columns.get(column).type(), field) != null || column >= keys;
        } catch (Failure | CqlException e) {
            return false;
        }
    }
}
