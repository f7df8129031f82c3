package io.varve.cli.internal.family;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Type;
import io.varve.Varve;
import io.varve.cli.internal.input.CsvLines;
import io.varve.cli.internal.input.FileOptions;
import io.varve.cli.internal.input.JsonLines;
import io.varve.cli.internal.input.Load;
import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.Cql;
import io.varve.cql.DataType;
import io.varve.cql.internal.inspect.StoredTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Loads a CSV file into a family, with a cell for each field that is not part of a key. */
public final class Import {
    private final CsvLines lines;
    private final FieldRoles roles;
    private final ImportShape shape;
    private final Spellings spellings;
    private final Load load;

    public Import(TextFile file, KeyFields keys, FileOptions options, Console console) {
        if (JsonLines.looksLike(file)) {
            throw new Failure(file.name() + " is JSON, which goes only into a CQL table, without --row");
        }
        lines = new CsvLines(file, keys, options, console::note);
        roles = new FieldRoles(lines.header(), keys);
        shape = roles.shape();
        spellings = new Spellings(options, lines.suggestsDecimalComma());
        load = new Load(file, lines, console);
    }

    /** Returns a summary. */
    public String into(Path directory, FamilyName name) {
        // All that can be checked without the store comes first, so that a mistake there creates nothing.
        FamilyOptions options = shape.addTo(FamilyOptions.defaults());
        Type<?> nameType = shape.nameType();
        if (Stores.isOwnedByCql(name.family())) {
            throw load.stopped("the name " + Text.quote(name.family()) + " belongs to CQL; choose another");
        }
        try (Cql cql = Cql.open(directory)) {
            Varve db = cql.store();
            ColumnFamily<Object, Object, Object> family = Stores.find(db, name)
                    .orElseGet(() -> Stores.untyped(db.keyspace(name.keyspace())
                            .family(name.family(), Type.UTF8, nameType, Type.UTF8, options)));
            StoredTable.find(cql, name.keyspace(), name.family()).ifPresent(table -> refuseIfKeptByCql(table, family));
            List<String> headers = admit(family);
            long loaded = load.into(db, () -> write(db.batch(), family, headers));
            return "Imported " + Text.count(loaded, "line") + " ("
                    + Text.count(loaded * shape.values().size(), "cell") + ") into " + name + ".";
        }
    }

    private void refuseIfKeptByCql(StoredTable table, ColumnFamily<?, ?, ?> family) {
        // CQL stores as bytes the types that the engine lacks, and a field's text is not their serialized form.
        boolean hidesTypes = family.options().properties().containsKey("cql")
                && Stream.of(family.rowType(), family.nameType(), family.valueType())
                        .anyMatch(type -> type.toString().contains(Type.BYTES.name()))
                && table.columns().stream()
                        .map(column -> column.type().kind())
                        .anyMatch(kind -> kind != DataType.Kind.TEXT && kind != DataType.Kind.BLOB);
        if (hidesTypes || !table.acceptsJavaWrites()) {
            throw load.stopped(family + " is a CQL table or view whose cells only CQL can write;"
                    + " import it without --row and --column");
        }
    }

    /** Checks that the file fits the family, and returns the names that the family gives to its value fields. */
    private List<String> admit(ColumnFamily<?, ?, ?> family) {
        Optional<ImportShape> earlier = ImportShape.of(family.options());
        if (earlier.isEmpty()) {
            int columns = Math.max(0, family.nameType().parts().size() - 1);
            if (columns != shape.keys().columns().size()) {
                throw load.stopped(family + " has names of the type " + family.nameType() + ", so --column must name "
                        + Text.count(columns, "field"));
            }
            return shape.values();
        }
        ImportShape stored = earlier.get();
        if (!stored.keys().sameAs(shape.keys())) {
            throw load.stopped(family + " was imported with " + stored.keys() + ", not " + shape.keys()
                    + "; use the same fields, or another family");
        }
        List<String> headers = stored.respell(shape.values());
        ImportShape widened = stored.withValues(headers);
        if (!widened.equals(stored)) {
            family.alter(widened.addTo(family.options()));
        }
        return headers;
    }

    private void write(Batch batch, ColumnFamily<Object, Object, Object> family, List<String> headers) {
        List<String> fields = lines.fields();
        Object row = read(family.rowType(), roles.row(fields));
        List<String> columns = roles.columns(fields);
        List<Type<?>> parts = family.nameType().parts();
        for (int i = 0; i < headers.size(); i++) {
            Object name = parts.isEmpty()
                    ? read(family.nameType(), headers.get(i))
                    : Values.tuple(parts, with(columns, headers.get(i)), this::read);
            batch.put(family, row, name, read(family.valueType(), roles.value(i, fields)));
        }
        batch.commit();
    }

    private Object read(Type<?> type, String field) {
        return Values.field(type, field, spellings);
    }

    private static List<String> with(List<String> columns, String header) {
        List<String> parts = new ArrayList<>(columns);
        parts.add(header);
        return parts;
    }
}
