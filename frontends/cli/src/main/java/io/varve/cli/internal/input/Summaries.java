package io.varve.cli.internal.input;

import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the lines of a sheet that sum up those above. The word Total is sign enough, alone or on the last line. A label
 * such as All or Total Recall may be data, so there a figure must be the sum of its column, or under Average its mean.
 * Under any other label, the line must be the last, and all its figures sums.
 */
public final class Summaries {
    /** Later lines are judged by their labels alone, so that a large file pays nothing for the sums. */
    public static final int MAX_SUMMED_LINES = 10_000;

    private static final int MAX_LABEL_CHARS = 40;
    /** Fewer or smaller figures add up by chance, as 1, 2 and 3 do. */
    private static final int MIN_ADDENDS = 3;

    private static final int MIN_SUM = 20;

    private static final String TOTAL_WORDS = "(?:grand\\h|sub-?)?total[set]?|sum|summ[ae]|suma|somme|totaal"
            + "|gesamt(?:summe|ergebnis)?|итого|всего|[合总總総小][計计]|합계";
    private static final Pattern TOTAL = Pattern.compile("(?iu)\\h*+(?:" + TOTAL_WORDS + ")[:\\h]*+");
    private static final Pattern SUGGESTIVE = Pattern.compile(
            "(?iu)(?<!\\p{L})(?:" + TOTAL_WORDS
                    + "|all|overall|combined|summary|result|average|avg|mean|insgesamt|razem|toplam|yhteensä|celkem|σ|∑)(?!\\p{L})");
    private static final Pattern WITH_TOTAL = Pattern.compile("(?i)\\btotal\\b");
    private static final Pattern MEAN = Pattern.compile("(?i)(?:average|avg|mean)[.:]?");
    private static final Pattern NOT_OF_FIGURE = Pattern.compile("[.,'’\\h](?=\\d{3}(?!\\d))|[\\p{Sc}\\h]");
    private static final Pattern FIGURE = Pattern.compile("-?\\d{1,18}(?:[.,]\\d{1,18})?");

    private final BitSet keys;
    /** Since the last line of totals, and since the start. */
    private Sums group;

    private final Sums all;
    private int lines;

    /** @param keys the indexes of the fields that are in the key */
    public Summaries(int width, BitSet keys) {
        this.keys = keys;
        group = new Sums(width);
        all = new Sums(width);
    }

    /** Whether a line with this text in its key could be taken for a summary. */
    public static boolean isLabel(String text) {
        return text.length() <= MAX_LABEL_CHARS && SUGGESTIVE.matcher(text).find();
    }

    /** Takes each line in turn. */
    public boolean isSummary(List<String> fields, BooleanSupplier isLast) {
        if (lines >= MAX_SUMMED_LINES) {
            return hasTotal(fields)
                    || (isLast.getAsBoolean() && hasFigure(fields) && hasLabel(fields, Summaries::isLabel));
        }
        lines++;
        double[] figures = new double[all.sums.length];
        for (int i = 0; i < figures.length; i++) {
            figures[i] = i >= fields.size() || keys.get(i) ? Double.NaN : figure(fields.get(i));
        }
        boolean isSummary = hasTotal(fields)
                || ((group.hasOneSum(figures) || all.hasOneSum(figures)) && hasLabel(fields, Summaries::isLabel))
                || (isLast.getAsBoolean() && hasFigure(fields) && hasLabel(fields, WITH_TOTAL.asPredicate()))
                || (all.hasOneMean(figures) && hasLabel(fields, MEAN.asMatchPredicate()))
                || (all.hasOnlySums(figures) && hasWordAsKey(fields) && isLast.getAsBoolean());
        if (isSummary) {
            group = new Sums(figures.length);
        } else {
            group.add(figures);
            all.add(figures);
        }
        return isSummary;
    }

    /** In a key, or first on a line that lacks a key. */
    private boolean hasTotal(List<String> fields) {
        for (int key = keys.nextSetBit(0); key >= 0 && key < fields.size(); key = keys.nextSetBit(key + 1)) {
            if (isTotal(fields.get(key).isEmpty() ? first(fields) : fields.get(key))) {
                return hasFigure(fields);
            }
        }
        return false;
    }

    private boolean hasLabel(List<String> fields, Predicate<String> isLabel) {
        return keys.stream()
                .filter(key -> key < fields.size())
                .mapToObj(key -> fields.get(key).isEmpty() ? first(fields) : fields.get(key))
                .anyMatch(isLabel);
    }

    private boolean hasWordAsKey(List<String> fields) {
        return keys.stream().anyMatch(key -> key < fields.size() && Double.isNaN(figure(fields.get(key))));
    }

    private static String first(List<String> fields) {
        return fields.stream().filter(field -> !field.isBlank()).findFirst().orElse("");
    }

    private static boolean hasFigure(List<String> fields) {
        return fields.stream().anyMatch(field -> !field.isBlank() && !Character.isLetter(field.charAt(0)));
    }

    /** The first two letters rule out most text, far sooner than the pattern does. */
    private static boolean isTotal(String text) {
        if (text.length() < 2) {
            return false;
        }
        char second = text.charAt(1);
        boolean mayBe = switch (text.charAt(0)) {
            case 'G', 'g' -> "ERer".indexOf(second) >= 0;
            case 'S', 's', 'T', 't' -> "OUou".indexOf(second) >= 0;
            case ' ', '\t' -> true;
            default -> text.charAt(0) > '~';
        };
        return mayBe && TOTAL.matcher(text).matches();
    }

    /** NaN if it is none. A mark before three digits is taken for one of thousands, which at worst scales a column. */
    private static double figure(String field) {
        if (field.isEmpty() || field.length() > MAX_LABEL_CHARS || Character.isLetter(field.charAt(0))) {
            return Double.NaN;
        }
        double whole = 0;
        int digits = 0;
        for (; digits < field.length() && field.charAt(digits) >= '0' && field.charAt(digits) <= '9'; digits++) {
            whole = 10 * whole + field.charAt(digits) - '0';
        }
        if (digits == field.length()) {
            return whole; // Most need no pattern.
        }
        String plain = NOT_OF_FIGURE.matcher(field).replaceAll("");
        return FIGURE.matcher(plain).matches() ? Double.parseDouble(plain.replace(',', '.')) : Double.NaN;
    }

    /** For each field, the sum and the count of the figures in some lines. */
    private static final class Sums {
        /** A sheet sums exact values, and shows rounded ones. */
        private static final double ROUNDING = 0.005;

        private static final double ROUNDING_OF_MEAN = 0.05;
        private static final double EXACT = 1e-9;

        private final double[] sums;
        private final int[] counts;
        private final int[] notZero;

        Sums(int width) {
            sums = new double[width];
            counts = new int[width];
            notZero = new int[width];
        }

        void add(double[] figures) {
            for (int i = 0; i < figures.length; i++) {
                if (!Double.isNaN(figures[i])) {
                    sums[i] += figures[i];
                    counts[i]++;
                    notZero[i] += figures[i] == 0 ? 0 : 1;
                }
            }
        }

        boolean hasOneSum(double[] figures) {
            for (int i = 0; i < figures.length; i++) {
                if (notZero[i] > 0 && isNear(figures[i], sums[i], notZero[i] > 1 ? ROUNDING : EXACT)) {
                    return true;
                }
            }
            return false;
        }

        boolean hasOneMean(double[] figures) {
            for (int i = 0; i < figures.length; i++) {
                if (counts[i] > 1 && isNear(figures[i], sums[i] / counts[i], ROUNDING_OF_MEAN)) {
                    return true;
                }
            }
            return false;
        }

        boolean hasOnlySums(double[] figures) {
            boolean isTelling = false;
            for (int i = 0; i < figures.length; i++) {
                if (isNear(figures[i], sums[i], EXACT)) {
                    isTelling |= Math.abs(sums[i]) >= MIN_SUM && notZero[i] >= MIN_ADDENDS;
                } else if (!Double.isNaN(figures[i])) {
                    return false;
                }
            }
            return isTelling;
        }

        private static boolean isNear(double figure, double wanted, double share) {
            return Math.abs(figure - wanted) <= share * Math.abs(wanted);
        }
    }
}
