package io.varve.cli.internal.text;

import java.nio.file.Path;

/** What stops a command and is the user's to mend. Its message is all that they see. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    public Failure(Path file, long line, String cause) {
        this(file.toString(), line, cause);
    }

    public Failure(String file, long line, String cause) {
        super(file + ", line " + line + ": " + cause);
    }
}
