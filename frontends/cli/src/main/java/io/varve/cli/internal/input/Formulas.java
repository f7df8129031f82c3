package io.varve.cli.internal.input;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running text as a formula, with an apostrophe before it. One that splits lines at another
 * delimiter than the file's starts a cell inside a field, so those places are guarded too.
 */
public final class Formulas {
    /** An apostrophe is guarded as well, so that each guard can be told from data. */
    private static final String RISK = "(?=[\\h\"&&[^\\t]]*+[-=+@'＝＋－＠])";

    private static final Formulas IN_CSV = new Formulas(";\t\r\n");
    private static final Formulas IN_TSV = new Formulas(",;\t\r\n");

    private final Pattern risk;
    private final Pattern guard;

    private Formulas(String delimiters) {
        String cellStart = "(?<![^" + delimiters + "])";
        risk = Pattern.compile(cellStart + RISK);
        guard = Pattern.compile(cellStart + "'" + RISK);
    }

    public static Formulas in(char delimiter) {
        return delimiter == '\t' ? IN_TSV : IN_CSV;
    }

    public boolean needsGuard(String text) {
        return hasSign(text) && risk.matcher(text).find();
    }

    public String guard(String text) {
        return hasSign(text) ? risk.matcher(text).replaceAll("'") : text;
    }

    boolean looksGuarded(String text) {
        return text.indexOf('\'') >= 0 && guard.matcher(text).find();
    }

    String unguard(String text) {
        return text.indexOf('\'') < 0 ? text : guard.matcher(text).replaceAll("");
    }

    /** Far quicker than the pattern, and most text has none. */
    private static boolean hasSign(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '-' || c == '=' || c == '+' || c == '@' || c == '\'' || c >= '＋') {
                return true;
            }
        }
        return false;
    }
}
