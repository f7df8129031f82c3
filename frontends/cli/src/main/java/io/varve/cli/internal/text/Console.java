package io.varve.cli.internal.text;

import java.io.InputStream;
import java.io.PrintWriter;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jline.terminal.spi.SystemStream;

/** A command's three streams, and which of them are terminals. */
public record Console(InputStream in, Output out, PrintWriter err, Predicate<SystemStream> terminals) {
    public boolean isInteractive() {
        return terminals.test(SystemStream.Input) && printsToTerminal();
    }

    public boolean printsToTerminal() {
        return terminals.test(SystemStream.Output);
    }

    public void note(String text) {
        err.println((redraws() ? Progress.ERASE_LINE : "") + "varve: " + Text.escape(text));
    }

    public Progress progress(Supplier<OptionalDouble> fraction) {
        return new Progress(err, redraws(), fraction, System::nanoTime);
    }

    private boolean redraws() {
        return terminals.test(SystemStream.Error)
                && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
    }
}
