package io.varve.cli.internal.text;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Text and numbers, made fit for a terminal. */
public final class Text {
    /** Equates headers that differ in letter case, or in whether an accent is a character of its own. */
    public static final Comparator<String> NAME_ORDER = Comparator.comparing(
            name -> Normalizer.normalize(name, Normalizer.Form.NFC), String.CASE_INSENSITIVE_ORDER);

    private static final int QUOTED_CHARS = 60;
    private static final int LISTED_NAMES = 40;

    private Text() {}

    /** Whether a terminal would act on this character rather than show it. */
    public static boolean isControl(int c) {
        boolean breaksLineOrTurnsDirection = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || breaksLineOrTurnsDirection;
    }

    public static String escape(String text) {
        var escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (isControl(c)) {
                        escaped.append(unicodeEscape(c));
                    } else {
                        escaped.append(c);
                    }
                }
            }
        }
        return escaped.toString();
    }

    public static String unicodeEscape(int c) {
        return String.format(Locale.ROOT, "\\u%04x", c);
    }

    /** The terminal cells that the text takes once escaped: two for a Chinese character, none for an accent. */
    public static int width(String text) {
        return escape(text).codePoints().map(WCWidth::wcwidth).sum();
    }

    /** For a message: in quotes, and cut if it is long. */
    public static String quote(String text) {
        boolean cut = text.codePointCount(0, text.length()) > QUOTED_CHARS;
        return '"' + (cut ? text.substring(0, text.offsetByCodePoints(0, QUOTED_CHARS)) + "..." : text) + '"';
    }

    /** As a string of JSON. */
    public static String json(String text) {
        return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    public static String quoteAll(Collection<String> names) {
        String rest = names.size() > LISTED_NAMES ? " and " + number(names.size() - LISTED_NAMES) + " more" : "";
        return names.stream().limit(LISTED_NAMES).map(Text::quote).collect(Collectors.joining(", ", "", rest));
    }

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** With a full stop, so that another sentence can follow. */
    public static String sentence(@Nullable String cause) {
        String text = String.valueOf(cause);
        return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
    }

    public static String size(long bytes) {
        int unit = (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), "KMGTPE".charAt(unit - 1));
    }
}
