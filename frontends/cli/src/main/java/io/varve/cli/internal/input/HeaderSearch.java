package io.varve.cli.internal.input;

import io.varve.cli.internal.input.Records.Layout;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header and the delimiter in the start of a file. The header is the line with the most of the wanted names.
 * Only a line that is fuller than all above it is considered, so a title is passed but data never passes for a header.
 */
final class HeaderSearch {
    private static final String DELIMITERS = ",;\t|";
    private static final int MAX_LINES = 50;

    /** What a spreadsheet may write first: a line that names the delimiter. */
    private static final Pattern PREAMBLE =
            Pattern.compile("(?:\"?sep=([^\"\\r\\n])\"?[,; \\t]*\\R)?", Pattern.CASE_INSENSITIVE);

    private final String start;
    private final Dialect dialect;
    private final Header.Wanted wanted;

    HeaderSearch(String start, Dialect dialect, Header.Wanted wanted) {
        this.start = start;
        this.dialect = dialect;
        this.wanted = wanted;
    }

    /** The offset is that of the header's first character, and {@code titled} says whether text lies above it. */
    record Found(Header header, long matches, Layout layout, int offset, boolean titled) {
        private boolean beats(@Nullable Found other) {
            if (other == null || matches != other.matches) {
                return other == null || matches > other.matches;
            }
            return header.namedFields().size() > other.header.namedFields().size();
        }
    }

    /**
     * The likeliest header, which may still lack a wanted name. Null if there is no text.
     *
     * @param onlyFirst whether no line but the first can be it
     */
    @Nullable
    Found find(@Nullable Character delimiter, boolean onlyFirst) throws IOException {
        Matcher preamble = PREAMBLE.matcher(start);
        int from = preamble.lookingAt() ? preamble.end() : 0;
        String named = delimiter == null ? preamble.group(1) : delimiter.toString();
        String delimiters = named == null ? DELIMITERS : named;
        Found best = null;
        for (int i = 0; i < delimiters.length(); i++) {
            Found found = onlyFirst ? first(delimiters.charAt(i), from) : with(delimiters.charAt(i), from);
            if (found != null && found.beats(best)) {
                best = found;
            }
        }
        return best;
    }

    Records records(int offset, Layout layout) throws IOException {
        var text = new StringReader(start);
        text.skip(offset);
        return new Records(text, dialect, layout, 1, start.length());
    }

    private @Nullable Found first(char delimiter, int offset) throws IOException {
        return start.isBlank() ? null : at(offset, new Layout(delimiter, false), false);
    }

    /** A title is prose and owes nothing to the rules for quotes, so faults are passed over. */
    private @Nullable Found with(char delimiter, int from) throws IOException {
        Records lines = records(from, new Layout(delimiter, false));
        Found best = null;
        int fullest = 0;
        for (int i = 0, offset = from; i < MAX_LINES && lines.next(); i++) {
            // Read again, since a quote after a space only now opens a field.
            Found found = at(offset, new Layout(delimiter, hasSpaceAfterEachDelimiter(lines)), fullest > 0);
            if (found.header.namedFields().size() > fullest) {
                if (wanted.fault(found.header).isEmpty()) {
                    return found;
                }
                best = found.beats(best) ? found : best;
                fullest = found.header.namedFields().size();
            }
            offset += lines.source().length();
        }
        return best;
    }

    private Found at(int offset, Layout layout, boolean titled) throws IOException {
        Records line = records(offset, layout);
        line.next();
        var header = new Header(line.fields());
        return new Found(header, wanted.matches(header), layout, offset, titled);
    }

    /** A header typed as {@code day, city, low} shows that in this file the spaces are layout, not data. */
    private static boolean hasSpaceAfterEachDelimiter(Records line) {
        List<String> later =
                line.fields().stream().skip(1).filter(field -> !field.isBlank()).toList();
        return !later.isEmpty() && later.stream().allMatch(field -> field.startsWith(" "));
    }
}
