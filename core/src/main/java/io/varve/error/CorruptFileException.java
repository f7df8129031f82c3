package io.varve.error;

import java.nio.file.Path;

/** A file of the store is damaged or missing. Nothing from the damaged part was returned as data. */
public final class CorruptFileException extends VarveException {
    private static final long serialVersionUID = 1;
    private static final String REMEDY = ". Restore a backup, or salvage the store into a new directory.";

    private final String file;

    public CorruptFileException(Path file, long offset, String cause) {
        super(file + " is damaged at byte " + offset + ": " + cause + REMEDY);
        this.file = file.toString();
    }

    public CorruptFileException(Path file, String cause) {
        super(file + ": " + cause + REMEDY);
        this.file = file.toString();
    }

    /** The message without its advice. */
    public String problem() {
        String message = String.valueOf(getMessage());
        return message.substring(0, message.length() - REMEDY.length());
    }

    /** The damaged or missing file. */
    public Path file() {
        return Path.of(file);
    }
}
