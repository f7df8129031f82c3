package io.varve.cli.internal.table;

import io.varve.cli.internal.text.Text;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** How rows are printed. */
public enum Format {
    TABLE,
    CSV,
    TSV,
    /** CSV in which no cell runs as a formula. */
    SPREADSHEET,
    /** An object on each line. */
    JSON;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Reads the option of an export, for which a printed table is no format. */
    public static final class OfFile implements ITypeConverter<Format> {
        @Override
        public Format convert(String text) {
            return Stream.of(CSV, TSV, SPREADSHEET, JSON)
                    .filter(format -> format.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException(
                            Text.quote(text) + " is not csv, tsv, spreadsheet or json, which is JSON Lines"));
        }
    }
}
