package io.varve.cli.internal.input;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers with a decimal point or comma, and with or without a mark between their thousands. */
final class Numbers {
    enum Mark {
        POINT('.', ','),
        COMMA(',', '.');

        private final Pattern number;

        Mark(char decimal, char thousands) {
            number = Pattern.compile(
                    "([+-]?)(?=[%c]?\\d)([1-9]\\d{0,2}(?:[%c\\h'’]\\d{3}){1,20}|\\d*+)".formatted(decimal, thousands)
                            + "(?:[" + decimal + "](\\d*+))?([eE][+-]?\\d++)?");
        }

        /** With a point and no other mark, or null if it is not written this way. */
        @Nullable
        String read(String text) {
            Matcher parts = number.matcher(text);
            if (!parts.matches()) {
                return null;
            }
            return parts.group(1)
                    + NOT_DIGIT.matcher(parts.group(2)).replaceAll("")
                    + (parts.group(3) == null ? "" : "." + parts.group(3))
                    + Objects.toString(parts.group(4), "");
        }
    }

    private static final Pattern NOT_DIGIT = Pattern.compile("\\D");
    /** Accounts write a negative number in brackets, or with its sign last. */
    private static final Pattern DEBIT = Pattern.compile("\\((.+)\\)|(.+)-");

    private final Convention<Mark> mark;
    private final boolean doubtsPoints;

    /** Unless it doubts points, it takes the one in 1.234 for a decimal point. */
    Numbers(@Nullable Mark given, boolean doubtsPoints) {
        mark = new Convention<>("--decimal", given);
        this.doubtsPoints = doubtsPoints;
    }

    /**
     * As a program would write it, or empty if it is no number.
     *
     * @param isWhole whether it is for a whole number, where 12.000 is as likely to be twelve thousand
     */
    Optional<String> read(String text, boolean isWhole) {
        int first = text.startsWith("-") ? 1 : 0;
        int point = endOfDigits(text, first);
        if (point > first && point == text.length()) {
            return Optional.of(text);
        } else if (point > first
                && mark.chosen() == Mark.POINT
                && text.charAt(point) == '.'
                && endOfDigits(text, point + 1) == text.length()) {
            return Optional.of(text); // Most numbers are one of these two, and need none of the patterns.
        }
        Matcher debit = DEBIT.matcher(text);
        String signed =
                debit.matches() ? "-" + Objects.toString(debit.group(1), debit.group(2)) : text.replace('−', '-');
        String withPoint = Mark.POINT.read(signed);
        String withComma = Mark.COMMA.read(signed);
        if (Objects.equals(withPoint, withComma)) {
            return Optional.ofNullable(withPoint);
        }
        Mark used;
        if (withPoint == null || withComma == null) {
            used = mark.shownBy(text, withPoint == null ? Mark.COMMA : Mark.POINT);
        } else if (mark.chosen() == null && !doubtsPoints && !isWhole && text.contains(".")) {
            used = mark.assumedFor(text, Mark.POINT);
        } else {
            used = mark.settle(text, Mark.POINT, withPoint, Mark.COMMA, withComma);
        }
        return Optional.ofNullable(used == Mark.POINT ? withPoint : withComma);
    }

    private static int endOfDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
