package io.varve.cli.internal.table;

import io.varve.cli.internal.input.Field;
import io.varve.cli.internal.text.Failure;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Tests the order that is assumed for a dump of PostgreSQL without a header. Its fields follow a CREATE TABLE, whose
 * order a CQL table does not keep. So beyond the key, some line must show for each two that they cannot be swapped.
 */
final class AssumedOrder {
    private record Pair(int one, int other) {}

    private final List<ColumnSpec> columns;
    private final ValueReader trial;
    private final List<Pair> open = new ArrayList<>();

    /**
     * @param columns in the order of the fields
     * @param trial one of its own, since a wrong reading must settle no convention of the file
     */
    AssumedOrder(List<ColumnSpec> columns, int keys, ValueReader trial) {
        this.columns = columns;
        this.trial = trial;
        for (int one = keys; one < columns.size(); one++) {
            for (int other = one + 1; other < columns.size(); other++) {
                open.add(new Pair(one, other));
            }
        }
    }

    void see(IntFunction<Field> fields) {
        open.removeIf(pair -> !fits(fields.apply(pair.one), pair.other) || !fits(fields.apply(pair.other), pair.one));
    }

    /** After the last line. */
    void check() {
        if (!open.isEmpty()) {
            throw new Failure("the file has no header, and nothing in it tells "
                    + columns.get(open.get(0).one).name() + " from "
                    + columns.get(open.get(0).other).name() + "; give the order of its fields with --header");
        }
    }

    private boolean fits(Field field, int column) {
        try {
            trial.read(columns.get(column).type(), field);
            return true;
        } catch (Failure | CqlException e) {
            return false;
        }
    }
}
