package io.varve.cli.internal.family;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Type;
import io.varve.Varve;
import io.varve.cli.internal.input.CsvLines;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Progress;
import io.varve.cli.internal.text.Text;
import io.varve.error.InvalidInputException;
import io.varve.error.VarveException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads a CSV file. Each line is one batch, so what a failure leaves is exactly the lines before it. */
public final class Import {
    private final CsvLines lines;
    private final Progress progress;
    private final ImportShape shape;
    private long loaded;
    private long lastLoadedLine;

    public Import(CsvLines lines, Progress progress) {
        this.lines = lines;
        this.progress = progress;
        shape = lines.header().shape();
    }

    /** Returns a summary, once all of the file would survive a power cut. */
    public String into(Path directory, FamilyName name) {
        // All that can be checked without the store comes first, so that a mistake there creates nothing.
        FamilyOptions options = shape.addTo(FamilyOptions.defaults());
        Type<?> nameType = shape.nameType();
        boolean hasLines = next();
        try (Varve db = Varve.open(directory)) {
            ColumnFamily<Object, Object, Object> family = Stores.find(db, name)
                    .orElseGet(() -> Stores.untyped(db.keyspace(name.keyspace())
                            .family(name.family(), Type.UTF8, nameType, Type.UTF8, options)));
            List<String> headers = admit(family);
            for (boolean more = hasLines; more; more = next()) {
                write(db.batch(), family, headers);
            }
            db.sync();
        } finally {
            progress.close();
        }
        return "Imported " + Text.count(loaded, "line") + " ("
                + Text.count(loaded * shape.values().size(), "cell") + ") into " + name + ".";
    }

    /** Checks that the file fits the family, and returns the names that the family gives to its value fields. */
    private List<String> admit(ColumnFamily<?, ?, ?> family) {
        Optional<ImportShape> earlier = ImportShape.of(family.options());
        if (earlier.isEmpty()) {
            int columns = Math.max(0, family.nameType().parts().size() - 1);
            if (columns != shape.keys().columns().size()) {
                throw stopped(family + " has names of the type " + family.nameType() + ", so --column must name "
                        + Text.count(columns, "field"));
            }
            return shape.values();
        }
        ImportShape stored = earlier.get();
        if (!stored.keys().matches(shape.keys())) {
            throw stopped(family + " was imported with " + stored.keys() + ", not " + shape.keys()
                    + "; use the same fields, or another family");
        }
        List<String> headers = stored.respell(shape.values());
        ImportShape widened = stored.withValues(headers);
        if (!widened.equals(stored)) {
            family.alter(widened.addTo(family.options()));
        }
        return headers;
    }

    private boolean next() {
        try {
            return lines.next();
        } catch (Failure e) {
            throw stopped(e.getMessage());
        }
    }

    private void write(Batch batch, ColumnFamily<Object, Object, Object> family, List<String> headers) {
        try {
            Object row = Values.field(family.rowType(), lines.row());
            List<Type<?>> parts = family.nameType().parts();
            for (int i = 0; i < headers.size(); i++) {
                Object name = parts.isEmpty()
                        ? Values.field(family.nameType(), headers.get(i))
                        : Values.tuple(parts, columnsAnd(headers.get(i)), Values::field);
                batch.put(family, row, name, Values.field(family.valueType(), lines.value(i)));
            }
            batch.commit();
        } catch (Failure | InvalidInputException e) {
            throw stopped(lines.failure(String.valueOf(e.getMessage())).getMessage());
        } catch (VarveException e) {
            // Lines that were taken but not yet synced may be lost, so no count is promised.
            throw new Failure(
                    sentence(e.getMessage()) + " The import is incomplete; run it again once the store is mended.");
        }
        loaded++;
        lastLoadedLine = lines.lastLine();
        progress.update(loaded);
    }

    private List<String> columnsAnd(String header) {
        List<String> parts = new ArrayList<>(lines.columns());
        parts.add(header);
        return parts;
    }

    private Failure stopped(@Nullable String cause) {
        return new Failure(sentence(cause) + " "
                + (loaded == 0
                        ? "Nothing was loaded."
                        : "Loaded " + Text.count(loaded, "line") + " of data, up to and including line "
                                + lastLoadedLine + ", and nothing after. Mend the file, and import it again."));
    }

    private static String sentence(@Nullable String cause) {
        String text = String.valueOf(cause);
        return text.endsWith(".") ? text : text + ".";
    }
}
