package io.varve.cli.internal.text;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A bar that redraws itself on a terminal. Anywhere else it is a plain line every few seconds. */
public final class Progress {
    static final String ERASE_LINE = "\r\033[K";

    private static final int BAR_WIDTH = 30;
    private static final int LINES_PER_LOOK = 256;

    private final PrintWriter err;
    private final boolean terminal;
    private final Supplier<OptionalDouble> fraction;
    private final LongSupplier nanoTime;
    private final long intervalNanos;
    private long drawnAt;

    /** The fraction is empty if the size of the input is unknown. */
    public Progress(PrintWriter err, boolean terminal, Supplier<OptionalDouble> fraction, LongSupplier nanoTime) {
        this.err = err;
        this.terminal = terminal;
        this.fraction = fraction;
        this.nanoTime = nanoTime;
        intervalNanos = Duration.ofMillis(terminal ? 100 : 3000).toNanos();
        drawnAt = nanoTime.getAsLong();
    }

    public void update(long lines) {
        if (lines % LINES_PER_LOOK == 0 && nanoTime.getAsLong() - drawnAt >= intervalNanos) {
            drawnAt = nanoTime.getAsLong();
            String text = bar(fraction.get()) + Text.count(lines, "line");
            err.append(terminal ? ERASE_LINE + text : text + "\n").flush();
        }
    }

    public void close() {
        if (terminal) {
            err.append(ERASE_LINE).flush();
        }
    }

    private static String bar(OptionalDouble fraction) {
        if (fraction.isEmpty()) {
            return "";
        }
        int filled = (int) (fraction.getAsDouble() * BAR_WIDTH);
        int percent = (int) (fraction.getAsDouble() * 100);
        return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + percent + "%  ";
    }
}
