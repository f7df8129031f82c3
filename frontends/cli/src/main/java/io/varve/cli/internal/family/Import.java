package io.varve.cli.internal.family;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Type;
import io.varve.Varve;
import io.varve.cli.internal.input.CsvLines;
import io.varve.cli.internal.input.Field;
import io.varve.cli.internal.input.FileOptions;
import io.varve.cli.internal.input.Load;
import io.varve.cli.internal.input.SeenKeys;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads delimited text into a family, with a cell for each field that is not part of a key. */
public final class Import {
    private final CsvLines lines;
    private final FieldRoles roles;
    private final ImportShape shape;
    private final Spellings spellings;
    private final Load load;
    private final Console console;
    private final boolean mayRepeatKeys;
    private final SeenKeys seen = new SeenKeys();

    /** @param lastWins whether a row key may come again in a file that has no {@code --column} */
    public Import(TextFile file, KeyFields keys, boolean lastWins, FileOptions options, Console console) {
        if (options.isJson(file)) {
            throw new Failure(file.name() + " is JSON, which goes only into a CQL table, without --row");
        }
        this.console = console;
        mayRepeatKeys = lastWins || !keys.columns().isEmpty();
        lines = new CsvLines(file, keys, options, console::note);
        roles = new FieldRoles(lines.header(), keys);
        shape = roles.shape();
        spellings = new Spellings(options, lines.dialect(), lines.suggestsDecimalComma());
        load = new Load(file, lines, options, console);
    }

    /** Returns a summary. */
    public String into(Path directory, FamilyName name) {
        // All that can be checked without the store comes first, so that a mistake there creates nothing.
        FamilyOptions options = shape.addTo(FamilyOptions.defaults());
        Type<?> nameType = shape.nameType();
        if (Stores.isOwnedByCql(name.family())) {
            throw Load.stopped("the name " + Text.quote(name.family()) + " belongs to CQL; choose another");
        }
        try (Cql cql = Stores.noteIfNew(directory, console::note, () -> Cql.open(directory))) {
            Varve db = cql.store();
            Optional<ColumnFamily<Object, Object, Object>> found = Stores.find(db, name);
            ColumnFamily<Object, Object, Object> family = found.orElseGet(() -> Stores.untyped(
                    db.keyspace(name.keyspace()).family(name.family(), Type.UTF8, nameType, Type.UTF8, options)));
            StoredTable.find(cql, name.keyspace(), name.family()).ifPresent(table -> refuseIfKeptByCql(table, family));
            var cells = new Cells(db, family, admit(family));
            try {
                return load.into(cells, name) + seen.account();
            } catch (Failure e) {
                if (found.isEmpty() && cells.isUntouchedByCommit) {
                    family.drop(); // Or it would hold the next try to this one's --row and --column.
                }
                throw e;
            }
        }
    }

    private static void refuseIfKeptByCql(StoredTable table, ColumnFamily<?, ?, ?> family) {
        // CQL stores as bytes the types that the engine lacks, and a field's text is not their serialized form.
        boolean hidesTypes = Stores.isMadeByCql(family)
                && Stream.of(family.rowType(), family.nameType(), family.valueType())
                        .anyMatch(type -> type.toString().contains(Type.BYTES.name()))
                && table.columns().stream()
                        .map(column -> column.type().kind())
                        .anyMatch(kind -> kind != DataType.Kind.TEXT && kind != DataType.Kind.BLOB);
        if (hidesTypes || !table.acceptsJavaWrites()) {
            throw Load.stopped(family + " is a CQL table or view whose cells only CQL can write;"
                    + " import it without --row and --column");
        }
    }

    /** Checks that the file fits the family, and returns the names that the family gives to its value fields. */
    private List<String> admit(ColumnFamily<?, ?, ?> family) {
        Optional<ImportShape> earlier = ImportShape.of(family.options());
        if (earlier.isEmpty()) {
            int columns = Math.max(0, family.nameType().parts().size() - 1);
            if (columns != shape.keys().columns().size()) {
                throw Load.stopped(family + " has names of the type " + family.nameType() + ", so --column must name "
                        + Text.count(columns, "field"));
            }
            return shape.values();
        }
        ImportShape stored = earlier.get();
        if (!stored.keys().sameAs(shape.keys())) {
            throw Load.stopped(family + " was imported with " + stored.keys() + ", not " + shape.keys()
                    + "; use the same fields, or another family");
        }
        return stored.respell(shape.values());
    }

    private final class Cells implements Load.Target {
        private final Varve db;
        private final Batch batch;
        private final ColumnFamily<Object, Object, Object> family;
        private final List<String> headers;
        private final boolean holdsText;
        private long wholeSize;
        private boolean isUntouchedByCommit = true;

        Cells(Varve db, ColumnFamily<Object, Object, Object> family, List<String> headers) {
            this.db = db;
            this.family = family;
            this.headers = headers;
            batch = db.batch();
            holdsText = List.of("utf8", "ascii", "bytes")
                    .contains(family.valueType().name());
        }

        @Override
        public void add() {
            List<Field> fields = IntStream.range(0, lines.names().size())
                    .mapToObj(i -> lines.field(i, true))
                    .toList();
            if (roles.hasNullKey(fields)) {
                throw new Failure("a field of --row or --column has no value");
            }
            List<String> texts = fields.stream().map(Field::text).toList();
            Object row = read(family.rowType(), roles.row(texts));
            List<String> columns = roles.columns(texts);
            Map<Object, Object> puts = new LinkedHashMap<>();
            List<Object> deletes = new ArrayList<>(0);
            for (int i = 0; i < headers.size(); i++) {
                Field field = roles.value(i, fields);
                // Text can be empty, but an empty number is no value, and cqlsh writes null as nothing.
                if (field.form() == Field.Form.NULL
                        || (field.form() == Field.Form.GAP && lines.dialect().isDump())
                        || (!holdsText && field.text().isBlank())) {
                    deletes.add(name(columns, headers.get(i)));
                } else {
                    puts.put(name(columns, headers.get(i)), read(family.valueType(), field.text()));
                }
            }
            batch.putAll(family, row, puts);
            deletes.forEach(name -> batch.delete(family, row, name));
            wholeSize = batch.size();
            byte[][] key = Stream.concat(Stream.of(Values.show(row)), columns.stream())
                    .map(part -> part.getBytes(UTF_8))
                    .toArray(byte[][]::new);
            if (mayRepeatKeys) {
                seen.count(key);
            } else if (!seen.addUnique(key)) {
                throw Failure.fatal("an earlier line has the row key " + Text.quote(roles.row(texts)) + " too, and"
                        + " would be lost: name the fields that tell a row's lines apart with --column, or give"
                        + " --last-wins");
            }
        }

        @Override
        public boolean isWhole() {
            return batch.size() == wholeSize;
        }

        @Override
        public void commit() {
            ImportShape.of(family.options())
                    .filter(stored -> !stored.withValues(headers).equals(stored))
                    .ifPresent(stored -> family.alter(stored.withValues(headers).addTo(family.options())));
            isUntouchedByCommit = false;
            batch.commit();
            db.sync();
        }

        private Object name(List<String> columns, String header) {
            if (family.nameType().parts().isEmpty()) {
                return read(family.nameType(), header);
            }
            List<String> parts = new ArrayList<>(columns);
            parts.add(header);
            return Values.tuple(family.nameType().parts(), parts, this::read);
        }

        private Object read(Type<?> type, String field) {
            return Values.field(type, field, spellings);
        }
    }
}
