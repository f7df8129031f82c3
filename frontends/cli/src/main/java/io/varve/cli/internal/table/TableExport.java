package io.varve.cli.internal.table;

import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.input.Doubts;
import io.varve.cli.internal.input.Formulas;
import io.varve.cli.internal.input.Summaries;
import io.varve.cli.internal.table.RowText.Style;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.NewFile;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Progress;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.transfer.TableLoader;
import io.varve.cql.internal.transfer.TableScan;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes all rows of a table or view. It reads them twice, at one moment, because the header depends on them: it names
 * the columns that have an expiry, and says whether the text is guarded or could be misread.
 */
public final class TableExport {
    private static final Set<String> JSON_NAMES = Set.of("json", "jsonl", "ndjson");
    private static final Set<String> TAB_NAMES = Set.of("tsv", "tab");
    private static final Set<String> CSV_NAMES = Set.of("csv", "txt", "");
    /** Other programs would take these at their word, whatever {@code --format} says. */
    private static final Set<String> FOREIGN_NAMES = Set.of(
            "xlsx", "xlsm", "xls", "ods", "parquet", "avro", "orc", "xml", "zip", "tar", "tgz", "bz2", "xz", "zst");

    private final TableScan scan;
    private final List<String> names;
    private final List<DataType> types;
    private final Formulas formulas;
    /** The columns that have a field for their expiry, and for their write time. The last index is the row's. */
    private final BitSet expiring = new BitSet();

    private final BitSet stamped = new BitSet();
    private final Summaries summaries;
    private int summed;

    private boolean hasFormula;
    private boolean hasDoubt;
    private long rows;

    private TableExport(TableScan scan, StoredTable table, Style style, boolean withWriteTimes) {
        this.scan = scan;
        names = table.columns().stream().map(ColumnSpec::name).toList();
        types = table.columns().stream().map(ColumnSpec::type).toList();
        formulas = Formulas.in(style.delimiter());
        int keys = table.partitionKey().size() + table.clustering().size();
        stamped.set(keys, names.size() + 1, withWriteTimes);
        // Without a field, a cell that never expires would get the default.
        expiring.set(keys, names.size() + 1, scan.hasDefaultTtl());
        int[] texts = IntStream.range(0, names.size())
                .filter(i -> !style.isJson() && ValueReader.holdsText(types.get(i)))
                .toArray();
        hasFormula = names.stream().anyMatch(formulas::needsGuard);
        var keyFields = new BitSet();
        keyFields.set(0, keys);
        summaries = new Summaries(names.size(), keyFields);
        scan.forEach(row -> survey(row, keys, texts));
    }

    /** Without a file it prints. Without a format the file's name tells, and text is guarded if any needs it. */
    public static void run(
            Path directory,
            FamilyName name,
            @Nullable Path file,
            @Nullable Format format,
            boolean withWriteTimes,
            Console console) {
        Style style = styleOf(file, format);
        boolean toTerminal = file == null && console.printsToTerminal();
        try (Cql cql = Stores.readCql(directory)) {
            StoredTable table = Stores.table(cql, name);
            try (NewFile target = file == null ? null : new NewFile(file);
                    var scan = new TableScan(cql, table)) {
                var export = new TableExport(scan, table, style, withWriteTimes);
                boolean isGuarded = style.isGuarded() || (format == null && export.hasFormula && !toTerminal);
                export.write(
                        new Style(style.isJson(), style.delimiter(), isGuarded, isGuarded || export.hasDoubt),
                        target == null ? console.out() : target.out(),
                        toTerminal,
                        console.progress(OptionalDouble::empty));
                if (target != null) {
                    target.sync();
                    target.publish();
                    console.out()
                            .line("Exported " + Text.count(export.rows, "row") + " of " + table + " to " + file + ".");
                }
            }
        }
    }

    /** Gives each row as an object of JSON. */
    public static void forEachObject(
            Cql cql, StoredTable table, boolean withWriteTimes, Output out, Consumer<String> action) {
        try (var scan = new TableScan(cql, table)) {
            var export = new TableExport(scan, table, Style.of(Format.JSON), withWriteTimes);
            RowText text = export.text(Style.of(Format.JSON), out, false);
            scan.forEach(row -> action.accept(text.json(export.values(row), export.times(row))));
        }
    }

    private static Style styleOf(@Nullable Path file, @Nullable Format format) {
        String name = file == null ? "" : String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        String ending = FilenameUtils.getExtension(name.replaceFirst("\\.gz$", ""));
        boolean isKnown = JSON_NAMES.contains(ending) || TAB_NAMES.contains(ending) || CSV_NAMES.contains(ending);
        if (FOREIGN_NAMES.contains(ending) || (!isKnown && format == null)) {
            throw new Failure("Varve cannot write a ." + ending + " file; name it .csv, which a spreadsheet opens, or"
                    + " .tsv or .jsonl, each perhaps with .gz"
                    + (FOREIGN_NAMES.contains(ending) ? "" : ", or give --format"));
        }
        Style style = Style.of(format != null ? format : JSON_NAMES.contains(ending) ? Format.JSON : Format.CSV);
        return TAB_NAMES.contains(ending)
                ? new Style(style.isJson(), '\t', style.isGuarded(), style.isSigned())
                : style;
    }

    private void survey(TableScan.Row row, int keys, int[] texts) {
        for (int column = keys; column <= names.size(); column++) {
            for (long expiry : row.expiryMillis(column)) {
                if (expiry != TableLoader.NEVER) {
                    expiring.set(column);
                    expiring.set(names.size());
                }
            }
        }

        if (summed < Summaries.MAX_SUMMED_LINES && !hasDoubt) {
            summed++;
            List<@Nullable ByteBuffer> values = values(row);
            List<String> fields = new ArrayList<>();
            for (ByteBuffer value : values) {
                fields.add(value == null ? "" : CqlText.format(types.get(fields.size()), value));
            }
            hasDoubt = summaries.isSummary(fields, () -> true);
        }
        for (int i = 0; i < texts.length && !(hasFormula && hasDoubt); i++) {
            byte[] value = row.value(texts[i]);
            String text = value == null ? "" : CqlText.format(types.get(texts[i]), ByteBuffer.wrap(value));
            hasFormula = hasFormula || formulas.needsGuard(text);
            hasDoubt = hasDoubt
                    || Doubts.needsSignature(text, formulas)
                    || (texts[i] < keys && Summaries.isLabel(text))
                    || RowText.mayPassFor(names.get(0), text);
        }
    }

    private void write(Style style, Output out, boolean toTerminal, Progress progress) {
        RowText text = text(style, out, toTerminal);
        try {
            text.printHeader();
            scan.forEach(row -> {
                text.print(values(row), times(row));
                rows++;
                if (!toTerminal) {
                    progress.update(rows);
                }
            });
            out.flush();
        } finally {
            progress.close();
        }
    }

    private RowText text(Style style, Output out, boolean toTerminal) {
        List<String> fields = new ArrayList<>(names);
        expiring.stream().forEach(column -> fields.add(TimeField.EXPIRES.nameFor(nameOf(column))));
        stamped.stream().forEach(column -> fields.add(TimeField.WRITETIME.nameFor(nameOf(column))));
        return new RowText(fields, types, style, out, toTerminal);
    }

    private String nameOf(int column) {
        return column < names.size() ? names.get(column) : TimeField.ROW;
    }

    private List<@Nullable ByteBuffer> values(TableScan.Row row) {
        List<@Nullable ByteBuffer> values = new ArrayList<>(names.size());
        for (int column = 0; column < names.size(); column++) {
            byte[] value = row.value(column);
            values.add(value == null ? null : ByteBuffer.wrap(value));
        }
        return values;
    }

    private List<@Nullable String> times(TableScan.Row row) {
        List<@Nullable String> times = new ArrayList<>();
        expiring.stream().forEach(column -> times.add(TimeField.EXPIRES.format(row.expiryMillis(column))));
        stamped.stream().forEach(column -> times.add(TimeField.WRITETIME.format(row.writeMicros(column))));
        return times;
    }
}
