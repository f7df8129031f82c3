package io.varve.cli.internal.input;

import io.varve.cql.internal.transfer.Escapes;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What in a plain file may not mean what it says: another tool's escapes, a spreadsheet's guards, a line of totals. An
 * import stops at these, so an export that has such text as data <em>signs</em> its header. It puts quotes around the
 * first name that needs none, and around no other such name, which leaves the file the same to any reader of CSV.
 *
 * <pre>
 * "id",note           all text is exact
 * BOM "id",note       text has guards against formulas, and is otherwise exact
 * </pre>
 */
public final class Doubts {
    /** As in {@code C:\temp}, where no tab is meant. */
    private static final Pattern WINDOWS_PATH = Pattern.compile("(?<![^'\"])[C-Hc-h]:\\\\[a-z]\\w");

    private static final Pattern UNESCAPED_QUOTE = Pattern.compile("(?<!\\\\)\"");

    private Doubts() {}

    /** Whether an import could take this text for something else, unless the header is signed. */
    public static boolean needsSignature(String text, Formulas formulas) {
        return text.indexOf('\\') >= 0 || formulas.looksGuarded(text);
    }

    /** Quotes also set empty text apart from null, and keep spaces from passing for layout. */
    public static boolean needsQuotes(String text, char delimiter) {
        return text.isEmpty()
                || text.indexOf(delimiter) >= 0
                || text.indexOf('"') >= 0
                || text.indexOf('\n') >= 0
                || text.indexOf('\r') >= 0
                || isPadding(text.charAt(0))
                || isPadding(text.charAt(text.length() - 1));
    }

    static boolean isSigned(Records header, char delimiter) {
        var plain = new BitSet();
        List<String> names = header.fields();
        for (int i = 0; i < names.size(); i++) {
            plain.set(i, !needsQuotes(names.get(i), delimiter));
        }
        int first = plain.nextSetBit(0);
        plain.and(header.quoted());
        // Windows tools quote every name and write a byte order mark, but end their lines otherwise.
        return first >= 0
                && plain.get(first)
                && plain.cardinality() == 1
                && header.line() == 1
                && !header.source().endsWith("\r\n");
    }

    /** Whether cqlsh, DSBulk or PostgreSQL could have written the backslashes of this field as escapes. */
    static boolean looksEscaped(String field, boolean wasQuoted, char delimiter) {
        if (field.indexOf('\\') < 0
                || (wasQuoted && UNESCAPED_QUOTE.matcher(field).find())) {
            return false; // None of them doubles a quote.
        }
        if (field.equals("\\N") || field.contains("\\\"")) {
            return true;
        }
        return delimiter == '\t'
                ? Escapes.decode(field, "\\0bfnrtvx") != null
                : Escapes.decode(field, "\\nrtx") != null && !hasWindowsPath(field);
    }

    /** PostgreSQL's text has tabs and takes a quote for a letter. Others put quotes only where they are needed. */
    static boolean mayOwnQuotes(String content, char delimiter) {
        return delimiter == '\t' && !needsQuotes(content, delimiter) && !needsQuotes(content, ',');
    }

    static boolean hasWindowsPath(String text) {
        return WINDOWS_PATH.matcher(text).find();
    }

    private static boolean isPadding(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\ufeff';
    }
}
