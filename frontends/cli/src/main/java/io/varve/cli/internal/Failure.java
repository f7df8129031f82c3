package io.varve.cli.internal;

import java.nio.file.Path;

/** What stops a command and is the user's to mend. Its message is all that they see. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
        super(message);
    }

    Failure(Path file, long line, String cause) {
        super(file + ", line " + line + ": " + cause);
    }
}
