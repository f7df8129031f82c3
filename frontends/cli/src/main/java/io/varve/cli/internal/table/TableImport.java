package io.varve.cli.internal.table;

import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.input.CsvLines;
import io.varve.cli.internal.input.Dialect;
import io.varve.cli.internal.input.Field;
import io.varve.cli.internal.input.Field.Form;
import io.varve.cli.internal.input.FileOptions;
import io.varve.cli.internal.input.JsonLines;
import io.varve.cli.internal.input.Lines;
import io.varve.cli.internal.input.Load;
import io.varve.cli.internal.input.SeenKeys;
import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.table.ColumnMatch.Place;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.CqlException;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.transfer.LiteralReader.Syntax;
import io.varve.cql.internal.transfer.TableLoader;
import io.varve.error.NotAStoreException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Loads delimited text or JSON into a CQL table. Fields become values, and never part of a statement. */
public final class TableImport implements Load.Target {
    /** What people, data frames and failed spreadsheet formulas leave in place of a value. */
    private static final Pattern LIKE_NULL = Pattern.compile("(?i)#?n/?a|#[\\w/]+[!?]|null|none|nil|nan|nat|[-?]");

    private static final String WITHOUT_TABLE = ". Create the table with varve cql, or give --row to load a family.";

    private static final Set<DataType.Kind> COLLECTIONS =
            Set.of(DataType.Kind.LIST, DataType.Kind.SET, DataType.Kind.MAP);
    private static final byte[] NO_ELEMENTS = new byte[Integer.BYTES];

    private final TableLoader loader;
    private final List<ColumnSpec> columns;
    private final int partitionKeys;
    private final int keys;
    private final boolean[] holdsText;
    private final ColumnMatch match;
    private final Lines lines;
    private final Spellings spellings;
    private final ValueReader values;
    private final @Nullable AssumedOrder order;
    private final SeenKeys seen = new SeenKeys();
    private final Consumer<String> notes;
    private List<String> matchedNames = List.of();
    private List<Place> places = List.of();

    private TableImport(
            TableLoader loader,
            StoredTable table,
            TextFile file,
            FileOptions options,
            ColumnMatch match,
            Console console) {
        this.loader = loader;
        this.match = match;
        notes = console::note;
        columns = table.columns();
        partitionKeys = table.partitionKey().size();
        keys = partitionKeys + table.clustering().size();
        holdsText = new boolean[columns.size()];
        for (int i = 0; i < holdsText.length; i++) {
            holdsText[i] = ValueReader.holdsText(columns.get(i).type());
        }
        lines = options.isJson(file)
                ? new JsonLines(file, options, columns.get(0).type().parts().isEmpty())
                : new CsvLines(file, match, options, notes);
        Dialect dialect = lines.dialect();
        spellings = new Spellings(options, dialect, lines instanceof CsvLines csv && csv.suggestsDecimalComma());
        values = new ValueReader(spellings, dialect, options.nullText);
        order = lines instanceof CsvLines csv && csv.isHeaderAssumed() && dialect.syntax() == Syntax.POSTGRES
                ? new AssumedOrder(
                        match.columnsInOrder(),
                        keys,
                        new ValueReader(new Spellings(options, dialect, false), dialect, options.nullText))
                : null;
    }

    /** Returns a summary. */
    public static String run(
            Path directory,
            FamilyName name,
            TextFile file,
            FileOptions options,
            List<String> ignored,
            Console console) {
        try (Cql cql = Cql.open(directory, Stores.existing())) {
            return run(cql, name, file, options, ignored, console);
        } catch (NotAStoreException e) {
            throw new Failure(e.getMessage() + WITHOUT_TABLE);
        }
    }

    /** Into a store that is open, and that nothing else writes to. */
    public static String run(
            Cql cql, FamilyName name, TextFile file, FileOptions options, List<String> ignored, Console console) {
        StoredTable table;
        try {
            table = Stores.table(cql, name);
        } catch (Failure e) {
            throw new Failure(e.getMessage() + WITHOUT_TABLE);
        }
        try (var loader = new TableLoader(cql, table)) {
            var match = new ColumnMatch(
                    table, ignored, column -> options.dialect == Dialect.DSBULK && loader.isStatic(column));
            var target = new TableImport(loader, table, file, options, match, console);
            return new Load(file, target.lines, options, console).into(target, table) + target.seen.account();
        }
    }

    @Override
    public void add() {
        if (!lines.names().equals(matchedNames)) {
            places = match.adopt(lines.names(), notes);
            matchedNames = List.copyOf(lines.names());
        }
        TableLoader.Row row = loader.newRow();
        for (int field = 0; field < places.size(); field++) {
            if (!places.get(field).isIgnored()) {
                read(field, places.get(field), row);
            }
        }
        if (lines.dialect() == Dialect.CQLSH) {
            fillEmptyKeys(row);
        } else if (lines.dialect() == Dialect.DSBULK && keys > partitionKeys && row.get(partitionKeys) == null) {
            dropEmptyCollections(row);
        }
        loader.add(row);
        if (order != null) {
            order.see(field -> lines.field(field, false));
        }
        byte[][] key = new byte[keys][];
        Arrays.setAll(key, row::get);
        seen.count(key);
    }

    @Override
    public boolean isWhole() {
        return loader.isWhole();
    }

    @Override
    public void finish() {
        if (order != null) {
            order.check();
        }
    }

    @Override
    public void commit() {
        loader.commit();
    }

    private void read(int index, Place place, TableLoader.Row row) {
        int column = place.column();
        TimeField time = place.time();
        String text = "";
        try {
            Field field = lines.field(index, time == null && holdsText[column]);
            text = field.text();
            if (time == null) {
                row.set(column, value(column, field));
            } else if (time == TimeField.WRITETIME) {
                row.writtenAt(column, time.parse(text, spellings, loader.nowMillis()));
            } else {
                row.expireAt(column, time.parse(text, spellings, loader.nowMillis()));
            }
        } catch (Failure | CqlException e) {
            String name = time == null ? CqlText.name(columns.get(column).name()) : matchedNames.get(index);
            String message = "in " + name + ", " + e.getMessage() + advice(text);
            throw e instanceof Failure failure && failure.isFatal() ? Failure.fatal(message) : new Failure(message);
        }
    }

    private byte @Nullable [] value(int column, Field field) {
        DataType type = columns.get(column).type();
        if (column < keys && field.form() == Form.STRUCTURE && type.parts().isEmpty()) {
            throw new Failure(
                    Text.quote(field.text()) + " is several values, where a key has one; JSON needs an"
                            + " object for each row, as pandas writes with orient='records'; --format pandas leaves out an index of labels");
        }
        // A key is never null, so there two quotes leave no doubt.
        return values.read(type, column < keys && field.form() == Form.QUOTED_GAP ? new Field("", Form.TEXT) : field);
    }

    private String advice(String text) {
        if (LIKE_NULL.matcher(text).matches()) {
            return "; if it stands for no value, name it with --null";
        }
        return text.startsWith("\\") && lines.dialect() == Dialect.CSV
                ? "; if PostgreSQL wrote the file, give --format postgres"
                : "";
    }

    /** DSBulk writes a null collection as an empty one, also on a line that has nothing but static values. */
    private void dropEmptyCollections(TableLoader.Row row) {
        for (int column = keys; column < columns.size(); column++) {
            boolean isCollection =
                    COLLECTIONS.contains(columns.get(column).type().kind());
            if (isCollection && !loader.isStatic(column) && Arrays.equals(row.get(column), NO_ELEMENTS)) {
                row.set(column, null);
            }
        }
    }

    /** cqlsh writes null and empty text alike, but a key is null only on a line that has nothing but static values. */
    private void fillEmptyKeys(TableLoader.Row row) {
        int[] given = IntStream.range(partitionKeys, columns.size())
                .filter(column -> row.get(column) != null)
                .toArray();
        boolean isStatic = given.length > 0 && Arrays.stream(given).allMatch(loader::isStatic);
        for (int field = 0; field < places.size(); field++) {
            int column = places.get(field).column();
            if (column >= 0
                    && column < (isStatic ? partitionKeys : keys)
                    && ValueReader.isText(columns.get(column).type())
                    && lines.field(field, true).form() == Form.GAP) {
                row.set(column, new byte[0]);
            }
        }
    }
}
