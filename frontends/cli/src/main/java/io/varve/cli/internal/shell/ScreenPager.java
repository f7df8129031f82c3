package io.varve.cli.internal.shell;

import java.io.IOException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;

/** Waits for a key after each screen. */
record ScreenPager(Terminal terminal) implements Pager {
    private static final String PROMPT = "-- Space for more, q to stop --";
    /** The headings, the empty line and the prompt. */
    private static final int OTHER_LINES = 3;

    private static final int ROWS_IF_UNKNOWN = 20;

    @Override
    public int rows() {
        return terminal.getHeight() > OTHER_LINES ? terminal.getHeight() - OTHER_LINES : ROWS_IF_UNKNOWN;
    }

    @Override
    public boolean wantsMore() {
        Attributes cooked = terminal.enterRawMode();
        try {
            terminal.writer().append(PROMPT).flush();
            int key;
            do {
                key = terminal.reader().read();
            } while (key >= 0 && " \r\nqQ\004".indexOf(key) < 0);
            return key == ' ' || key == '\r' || key == '\n';
        } catch (IOException e) { // Ctrl-C interrupts the read.
            return false;
        } finally {
            Thread.interrupted();
            terminal.writer().append("\r" + " ".repeat(PROMPT.length()) + "\r").flush();
            terminal.setAttributes(cooked);
        }
    }
}
