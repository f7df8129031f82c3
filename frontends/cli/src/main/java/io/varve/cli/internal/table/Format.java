package io.varve.cli.internal.table;

import java.util.Locale;

/** How rows are printed or read. */
public enum Format {
    TABLE,
    CSV,
    /** CSV in which no cell runs as a formula. */
    SPREADSHEET,
    JSON,
    JSONL;

    /** What a file's name suggests. */
    public static Format of(String fileName) {
        return fileName.matches("(?is).*\\.(?:jsonl?|ndjson)(?:\\.gz)?") ? JSON : CSV;
    }

    public boolean isJson() {
        return this == JSON || this == JSONL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
