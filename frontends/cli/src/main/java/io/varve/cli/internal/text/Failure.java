package io.varve.cli.internal.text;

import java.nio.file.Path;

/** What stops a command and is the user's to mend. Its message is all that they see. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean isFatal;

    public Failure(String message) {
        this(message, false);
    }

    private Failure(String message, boolean isFatal) {
        super(message);
        this.isFatal = isFatal;
    }

    public Failure(Path file, long line, String cause) {
        this(file.toString(), line, cause);
    }

    public Failure(String file, long line, String cause) {
        this(file + ", line " + line + ": " + cause);
    }

    /** One that a line of a file brings to light but that concerns all of it, so the line cannot be set aside. */
    public static Failure fatal(String message) {
        return new Failure(message, true);
    }

    public boolean isFatal() {
        return isFatal;
    }
}
