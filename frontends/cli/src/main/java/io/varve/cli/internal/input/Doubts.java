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
    private static final Pattern WINDOWS_PATH = Pattern.compile("(?<![\\w\\\\])[C-H]:\\\\[a-z]\\w");

    private static final Pattern UNESCAPED_QUOTE = Pattern.compile("(?<!\\\\)\"");
    private static final int MAX_LABEL_CHARS = 40;
    private static final String TOTAL_WORDS = "(?:grand\\h|sub-?)?total[set]?|sum|summ[ae]|suma|somme|totaal"
            + "|gesamt(?:summe|ergebnis)?|итого|всего|[合总總総小][計计]|합계";
    private static final Pattern TOTAL = Pattern.compile("(?iu)\\h*+(?:" + TOTAL_WORDS + ")[:\\h]*+");

    /** As in Oslo Total and Total sales, but also in names of films and firms. */
    private static final Pattern WITH_TOTAL = Pattern.compile("(?i)(?:.+\\h)?total(?:\\h.*)?:?");

    private Doubts() {}

    /** Whether an import could take this text for something else, unless the header is signed. */
    public static boolean needsSignature(String text, Formulas formulas) {
        return text.indexOf('\\') >= 0 || formulas.looksGuarded(text) || isLabelOfTotals(text);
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
        return field.equals("\\N")
                || (Escapes.decode(field, "\\\"0bfnrtvx") != null && (delimiter == '\t' || !hasWindowsPath(field)));
    }

    /** PostgreSQL's text has tabs and takes a quote for a letter. Others put quotes only where they are needed. */
    static boolean mayOwnQuotes(String content, char delimiter) {
        return delimiter == '\t' && !needsQuotes(content, delimiter) && !needsQuotes(content, ',');
    }

    static boolean hasWindowsPath(String text) {
        return WINDOWS_PATH.matcher(text).find();
    }

    /** Whether a line has figures, and a word such as Total as a key or as its only text. */
    static boolean looksLikeTotals(List<String> fields, int[] keyFields) {
        String label = null;
        boolean hasFigure = false;
        boolean hasOtherText = false;
        for (String field : fields) {
            if (field.isBlank()) {
                continue;
            }
            hasFigure |= !Character.isLetter(field.charAt(0));
            hasOtherText |= label != null && Character.isLetter(field.charAt(0)) && !field.equals(label);
            label = label == null ? field : label;
        }
        for (int key : keyFields) {
            if (hasFigure && key < fields.size() && isTotal(fields.get(key))) {
                return true;
            }
        }
        return label != null && hasFigure && !hasOtherText && isLabelOfTotals(label);
    }

    private static boolean isLabelOfTotals(String text) {
        return isTotal(text)
                || (text.length() <= MAX_LABEL_CHARS && WITH_TOTAL.matcher(text).matches());
    }

    /** The first letter rules out most text, far sooner than the pattern does. */
    private static boolean isTotal(String text) {
        return !text.isEmpty()
                && (text.charAt(0) > '~' || " \tGSTgst".indexOf(text.charAt(0)) >= 0)
                && TOTAL.matcher(text).matches();
    }

    private static boolean isPadding(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\ufeff';
    }
}
