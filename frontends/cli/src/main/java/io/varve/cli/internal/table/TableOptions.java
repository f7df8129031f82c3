package io.varve.cli.internal.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code import} that only a CQL table takes. */
public final class TableOptions {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            converter = Format.OfFile.class,
            description = "csv, json, or spreadsheet for an export in that form. By default the content tells.")
    @Nullable
    Format format;

    @Option(names = "--ignore", split = ",", paramLabel = "COL", description = "Fields to leave out.")
    List<String> ignored = new ArrayList<>();

    @Option(names = "--null", paramLabel = "TEXT", description = "What stands for no value, besides an empty field.")
    @Nullable
    String nullText;

    public boolean anyGiven() {
        return format != null || !ignored.isEmpty() || nullText != null;
    }
}
