package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.internal.transfer.Escapes;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Undoes the backslashes of cqlsh's {@code COPY TO}. It escapes text as it does for the screen, and hands that to
 * Python's writer of CSV, which since Python 3.10 escapes each backslash again.
 *
 * <pre>
 * text            doubled: up to Python 3.9     quadrupled: from Python 3.10
 * a\b             "a\\b"                        a\\\\b
 * a, line feed    "a\n"                         a\\n
 * "               \"                            \"
 * </pre>
 *
 * <p>A cqlsh that is patched against this writes {@code a\\b} without quotes. So {@code a\\nb} alone does not tell a
 * line break from a backslash.
 */
final class CqlshEscapes {
    enum Backslashes {
        DOUBLED,
        QUADRUPLED
    }

    private static final String OF_TEXT = "\\nrtx";

    /** Four backslashes. At the start of a text they may be the doubled two of a network path. */
    private static final Pattern FOUR = Pattern.compile("[^\\\\'\"]\\\\{4}");

    private final Convention<Backslashes> style;
    private final char delimiter;
    private boolean hasSignOfFour;

    CqlshEscapes(@Nullable Backslashes given, char delimiter) {
        style = new Convention<>("--backslashes", given);
        this.delimiter = delimiter;
    }

    /** Takes note of what a field shows about its writer, unless that is known. */
    void learn(String field, boolean wasQuoted) {
        String once = style.chosen() == null ? once(field) : null;
        String twice = once == null ? null : twice(field);
        if (once == null || once.equals(twice)) {
            return;
        }
        // Only the older writer puts quotes around a field for its backslash.
        if (twice == null || (wasQuoted && field.indexOf(delimiter) < 0)) {
            style.shownBy(field, Backslashes.DOUBLED);
        } else {
            hasSignOfFour |= !wasQuoted && FOUR.matcher(field).find();
        }
    }

    String decode(String field, boolean wasQuoted) {
        if (field.indexOf('\\') < 0) {
            return field;
        }
        learn(field, wasQuoted);
        String once = once(field);
        String twice = twice(field);
        if (once == null) {
            throw new Failure(Text.quote(field) + " has a backslash that cqlsh would have doubled; for a file of"
                    + " DSBulk, give --format dsbulk");
        } else if (twice == null) {
            style.shownBy(field, Backslashes.DOUBLED);
            return once;
        } else if (once.equals(twice) || (style.chosen() == null && !hasSignOfFour && Doubts.hasWindowsPath(once))) {
            return once;
        }
        if (style.chosen() == null && hasSignOfFour) {
            style.shownBy(field, Backslashes.QUADRUPLED);
        }
        Backslashes used = style.settle(
                field,
                Backslashes.DOUBLED,
                "a cqlsh that is patched or under Python 3.9 or older",
                Backslashes.QUADRUPLED,
                "one under 3.10 or later");
        return used == Backslashes.DOUBLED ? once : twice;
    }

    private static @Nullable String once(String field) {
        return Escapes.decode(field, OF_TEXT + '"');
    }

    private static @Nullable String twice(String field) {
        String text = Escapes.decode(field, "\\\"");
        return text == null ? null : Escapes.decode(text, OF_TEXT);
    }
}
