package io.varve.crash;

import java.io.OutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Drops the log of a test class, which would report each of thousands of recoveries and injected faults. */
final class Quiet implements BeforeAllCallback, AfterAllCallback {
    private PrintStream original;

    @Override
    public void beforeAll(ExtensionContext context) {
        original = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    @Override
    public void afterAll(ExtensionContext context) {
        System.setErr(original);
    }
}
