package io.varve.cli.internal.table;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running text as a formula, with an apostrophe before it. One that splits lines at another
 * delimiter starts a cell inside a field, so those places are guarded too.
 */
final class Formulas {
    private static final String CELL_START = "(?<=^|[;\\t\\r\\n])";
    /** An apostrophe is guarded as well, so that each guard can be told from data. */
    private static final Pattern RISK = Pattern.compile(CELL_START + "(?=[\\h\"&&[^\\t]]*+[-=+@'＝＋－＠])");

    private static final Pattern GUARD = Pattern.compile(CELL_START + "'");

    private Formulas() {}

    static String guard(String text) {
        return RISK.matcher(text).replaceAll("'");
    }

    static String unguard(String text) {
        return GUARD.matcher(text).replaceAll("");
    }
}
