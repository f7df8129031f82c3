package io.varve.cli.internal.text;

import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** A command's three streams, and which of them are terminals. */
public record Console(InputStream in, Output out, PrintWriter err, Predicate<SystemStream> terminals) {
    public boolean isInteractive() {
        return terminals.test(SystemStream.Input) && printsToTerminal();
    }

    public boolean printsToTerminal() {
        return terminals.test(SystemStream.Output);
    }

    /** That of the terminal that it prints to, or 0. */
    public int width() {
        return printsToTerminal()
                ? provider()
                        .map(each -> Math.max(0, each.systemStreamWidth(SystemStream.Output)))
                        .orElse(0)
                : 0;
    }

    /** Java cannot tell this of a single stream. */
    public static boolean isTerminal(SystemStream stream) {
        return provider().map(each -> each.isSystemStream(stream)).orElse(false);
    }

    public void note(String text) {
        err.println((redraws() ? Progress.ERASE_LINE : "") + "varve: " + Text.escape(text));
    }

    public Progress progress(Supplier<OptionalDouble> fraction) {
        return new Progress(err, redraws(), fraction, System::nanoTime);
    }

    /** JLine's best way to ask the system. */
    private static Optional<TerminalProvider> provider() {
        return TerminalBuilder.builder().getProviders(null, new IllegalStateException()).stream()
                .findFirst();
    }

    private boolean redraws() {
        return terminals.test(SystemStream.Error)
                && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
    }
}
