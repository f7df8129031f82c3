package io.varve.cli.internal.family;

import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.Query;
import io.varve.Tuple;
import io.varve.Type;
import io.varve.cli.internal.text.CommaList;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Table;
import io.varve.cli.internal.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Prints a row: as the lines that were imported or, in a family of any other origin, a line for each cell. */
public final class Get {
    private final ColumnFamily<Object, Object, Object> family;
    private final Window window;
    private final Optional<ImportShape> shape;

    public Get(ColumnFamily<Object, Object, Object> family, Window window) {
        this.family = family;
        this.window = window;
        shape = ImportShape.of(family.options());
    }

    public void print(String key, Output out) {
        Query<Object, Object, Object> row = family.row(Values.argument(family.rowType(), key));
        if (row.first().isEmpty()) {
            throw new Failure(family + " has no row " + Text.quote(key));
        }
        Query<Object, Object, Object> slice = row.columns(window.slice(this::bound));
        Query<Object, Object, Object> cells = window.reverse ? slice.reversed() : slice;
        shape.ifPresentOrElse(imported -> printLines(cells, imported, out), () -> printCells(cells, out));
    }

    private Object bound(String text) {
        List<Type<?>> parts = family.nameType().parts();
        if (parts.isEmpty()) {
            return Values.argument(family.nameType(), text);
        }
        List<Type<?>> bounded = shape.isPresent() ? parts.subList(0, parts.size() - 1) : parts;
        boolean single = bounded.size() == 1 || text.isEmpty();
        return Values.tuple(bounded, single ? List.of(text) : CommaList.split(text), Values::argument);
    }

    private void printCells(Query<Object, Object, Object> cells, Output out) {
        List<String> headings = new ArrayList<>(List.of("column", "value", "timestamp"));
        if (family.isSuper()) {
            headings.add(0, "super column");
        }
        new Table(headings).print(action -> forEachCell(cells, action), out);
    }

    private void forEachCell(Query<Object, Object, Object> cells, Consumer<List<String>> action) {
        try (Cursor<Object, Object, Object> cell = cells.cursor()) {
            long lines = 0;
            while (lines < window.limit && cell.next()) {
                lines++;
                List<Object> line = new ArrayList<>(family.isSuper() ? parts(cell.name()) : List.of(cell.name()));
                line.add(cell.value());
                line.add(cell.timestampMicros());
                action.accept(show(line));
            }
        }
    }

    private void printLines(Query<Object, Object, Object> cells, ImportShape imported, Output out) {
        // A program may have added cells under names that no import knows.
        Set<String> fields = new LinkedHashSet<>(imported.values());
        forEachLine(cells, (columns, values) -> fields.addAll(values.keySet()));

        List<String> headings = new ArrayList<>(imported.keys().columns());
        headings.addAll(fields);
        Table.Lines lines = action -> forEachLine(cells, (columns, values) -> {
            List<String> line = new ArrayList<>(columns);
            fields.forEach(field -> line.add(values.getOrDefault(field, "")));
            action.accept(line);
        });
        new Table(headings).print(lines, out);
    }

    /** Gathers the cells whose names differ only in the last part, which is the field's header. */
    private void forEachLine(
            Query<Object, Object, Object> cells, BiConsumer<List<String>, Map<String, String>> action) {
        try (Cursor<Object, Object, Object> cell = cells.cursor()) {
            List<String> name = nextName(cell);
            for (long lines = 0; !name.isEmpty() && lines < window.limit; lines++) {
                int last = name.size() - 1;
                List<String> columns = name.subList(0, last);
                Map<String, String> values = new LinkedHashMap<>();
                while (!name.isEmpty() && name.subList(0, last).equals(columns)) {
                    values.put(name.get(last), Values.show(cell.value()));
                    name = nextName(cell);
                }
                action.accept(columns, values);
            }
        }
    }

    private static List<String> nextName(Cursor<Object, Object, Object> cell) {
        return cell.next() ? show(parts(cell.name())) : List.of();
    }

    private static List<Object> parts(Object name) {
        return name instanceof Tuple tuple ? tuple.toList() : List.of(name);
    }

    private static List<String> show(List<Object> values) {
        return values.stream().map(Values::show).toList();
    }
}
