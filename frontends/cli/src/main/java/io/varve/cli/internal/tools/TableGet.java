package io.varve.cli.internal.tools;

import static java.util.stream.Collectors.joining;

import io.varve.cli.internal.family.Window;
import io.varve.cli.internal.shell.Results;
import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.text.CommaList;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlText;
import io.varve.cql.Result;
import io.varve.cql.Session;
import io.varve.cql.internal.inspect.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints a partition of a CQL table, by the query that {@code get} stands for. */
public final class TableGet {
    private final StoredTable table;
    private final List<ColumnSpec> primaryKey;
    private final StringJoiner where = new StringJoiner(" AND ");
    private final List<Object> values = new ArrayList<>();

    private TableGet(StoredTable table) {
        this.table = table;
        primaryKey = table.columns()
                .subList(0, table.partitionKey().size() + table.clustering().size());
    }

    /** The keys are the values of the partition key, and then any of the clustering. */
    public static void print(Session session, StoredTable table, List<String> keys, Window window, Console console) {
        var get = new TableGet(table);
        if (keys.size() < table.partitionKey().size() || keys.size() > get.primaryKey.size()) {
            throw new Failure(table + " takes a value for each of (" + names(table.partitionKey()) + ")"
                    + (table.clustering().isEmpty() ? "" : ", and then any of (" + names(table.clustering()) + ")"));
        }
        for (int i = 0; i < keys.size(); i++) {
            get.restrict(i, "=", List.of(keys.get(i)));
        }
        try (Result first = get.select(session, " LIMIT 1")) {
            if (first.first().isEmpty()) {
                throw new Failure(table + " has no row " + Text.quoteAll(keys));
            }
        }
        get.bound(keys.size(), ">=", window.from());
        get.bound(keys.size(), "<=", window.to());
        get.bound(keys.size(), "<", window.before());
        String order = window.reverse && !table.clustering().isEmpty()
                ? " ORDER BY " + names(table.clustering().subList(0, 1)) + (table.descends() ? " ASC" : " DESC")
                : "";
        try (Result result = get.select(session, order)) {
            new Results(console.out(), Format.TABLE, console.printsToTerminal(), console::width)
                    .print(result.columns(), result.stream().limit(window.limit).iterator());
        }
    }

    private Result select(Session session, String ending) {
        return session.execute("SELECT * FROM " + table + " WHERE " + where + ending, values.toArray());
    }

    private void bound(int first, String operator, @Nullable String text) {
        if (text != null) {
            restrict(
                    first,
                    operator,
                    primaryKey.size() - first == 1 || text.isEmpty() ? List.of(text) : CommaList.split(text));
        }
    }

    private void restrict(int first, String operator, List<String> texts) {
        if (first + texts.size() > primaryKey.size()) {
            throw new Failure("the primary key of " + table + " is (" + names(primaryKey)
                    + "), and the keys and the bound have more values");
        }
        List<ColumnSpec> columns = primaryKey.subList(first, first + texts.size());
        for (int i = 0; i < texts.size(); i++) {
            values.add(CqlText.parse(columns.get(i).type(), texts.get(i)));
        }
        where.add(
                operator.equals("=")
                        ? names(columns) + " = ?"
                        : "(" + names(columns) + ") " + operator + " (?" + ", ?".repeat(texts.size() - 1) + ")");
    }

    private static String names(List<ColumnSpec> columns) {
        return columns.stream().map(column -> CqlText.name(column.name())).collect(joining(", "));
    }
}
