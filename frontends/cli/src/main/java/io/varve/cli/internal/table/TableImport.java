package io.varve.cli.internal.table;

import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.input.CsvLines;
import io.varve.cli.internal.input.FileOptions;
import io.varve.cli.internal.input.JsonLines;
import io.varve.cli.internal.input.Lines;
import io.varve.cli.internal.input.Load;
import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.CqlException;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.error.NotAStoreException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads CSV or JSON Lines into a CQL table. Fields are bound as values, and never become part of a statement. */
public final class TableImport {
    /** What people, data frames and failed spreadsheet formulas leave in place of a value. */
    private static final Pattern LIKE_NULL =
            Pattern.compile("(?i)#?n/?a|#[\\w/]+[!?]|null|none|nil|nan|nat|[-?]|\\\\N");

    private final Cql cql;
    private final StoredTable table;
    private final List<ColumnSpec> columns;
    private final TableOptions options;
    private final ColumnMatch match;
    private final Lines lines;
    private final Spellings spellings;
    private final Load load;
    private final Consumer<String> notes;
    private List<String> matchedNames = List.of();
    private int[] indexes = {};

    private TableImport(
            Cql cql, StoredTable table, TextFile file, FileOptions fileOptions, TableOptions options, Console console) {
        this.cql = cql;
        this.table = table;
        this.options = options;
        columns = table.columns();
        match = new ColumnMatch(table, options.ignored);
        boolean isJson = options.format == null
                ? JsonLines.looksLike(file) || Format.of(file.name()).isJson()
                : options.format.isJson();
        lines = isJson ? new JsonLines(file, fileOptions) : new CsvLines(file, match, fileOptions, console::note);
        spellings = new Spellings(fileOptions, lines instanceof CsvLines csv && csv.suggestsDecimalComma());
        notes = console::note;
        load = new Load(file, lines, console);
    }

    /** Returns a summary. */
    public static String run(
            Path directory,
            FamilyName name,
            TextFile file,
            FileOptions fileOptions,
            TableOptions options,
            Console console) {
        String advice = ". Create the table with varve cql, or give --row to load a family.";
        try (Cql cql = Cql.open(directory, Stores.existing())) {
            StoredTable table;
            try {
                table = Stores.table(cql, name);
            } catch (Failure e) {
                throw new Failure(e.getMessage() + advice);
            }
            return new TableImport(cql, table, file, fileOptions, options, console).load();
        } catch (NotAStoreException e) {
            throw new Failure(e.getMessage() + advice);
        }
    }

    private String load() {
        var writer = new RowWriter(cql.session(), table);
        long loaded = load.into(cql.store(), () -> writer.write(values()));
        return "Imported " + Text.count(loaded, "line") + " into " + table + ".";
    }

    private @Nullable Object[] values() {
        if (!lines.names().equals(matchedNames)) {
            indexes = match.adopt(lines.names(), notes);
            matchedNames = List.copyOf(lines.names());
        }
        @Nullable Object[] values = new Object[columns.size()];
        Arrays.fill(values, Cql.UNSET);
        for (int field = 0; field < indexes.length; field++) {
            if (indexes[field] != ColumnMatch.IGNORED) {
                values[indexes[field]] = value(field, columns.get(indexes[field]));
            }
        }
        return values;
    }

    private @Nullable ByteBuffer value(int field, ColumnSpec column) {
        String text = lines.field(field);
        DataType type = column.type();
        boolean isText = type.kind() == DataType.Kind.TEXT || type.kind() == DataType.Kind.ASCII;
        if (text == null
                || text.equals(options.nullText)
                || (!isText && Spellings.trim(text).isEmpty())) {
            return null;
        }
        String bare = options.format == Format.SPREADSHEET ? Formulas.unguard(text) : text;
        try {
            return CqlText.parse(type, isText ? bare : respell(type, bare, lines.isNumber(field)));
        } catch (Failure | CqlException e) {
            throw new Failure("in " + CqlText.name(column.name()) + ", " + e.getMessage()
                    + (LIKE_NULL.matcher(text).matches() ? "; if it stands for no value, name it with --null" : ""));
        }
    }

    private String respell(DataType type, String text, boolean isNumber) {
        if (text.startsWith("blob_as_")) {
            return text;
        }
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT ->
                isNumber ? Spellings.withoutZeroFraction(text) : spellings.wholeNumber(text);
            case DECIMAL, FLOAT, DOUBLE -> isNumber ? text : spellings.number(text);
            case BOOLEAN -> Spellings.truth(text);
            case TIMESTAMP -> spellings.timestamp(text);
            case DATE -> spellings.date(text);
            case TIME -> Spellings.time(text);
            default -> Spellings.trim(text);
        };
    }
}
