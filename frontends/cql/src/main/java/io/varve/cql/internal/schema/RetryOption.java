package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that say when Cassandra asks a further replica. */
final class RetryOption {
    private static final Pattern SIMPLE = Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d*)?)(p|percentile|ms)");
    private static final Pattern HYBRID = Pattern.compile("(?i)(min|max)\\(\\s*([\\w.]+)\\s*,\\s*([\\w.]+)\\s*\\)");

    private RetryOption() {}

    /** As Cassandra keeps it. */
    static String check(String option, String text) {
        if (text.matches("(?i)none|never|always")) {
            return text.equalsIgnoreCase("always") ? "ALWAYS" : "NEVER";
        }
        Matcher hybrid = HYBRID.matcher(text);
        if (!hybrid.matches()) {
            return simple(option, text);
        }
        String first = simple(option, hybrid.group(2));
        String second = simple(option, hybrid.group(3));
        if (first.endsWith("p") == second.endsWith("p")) {
            throw config("in the option %s, %s takes a percentile and a time", option, hybrid.group(1));
        }
        return hybrid.group(1).toUpperCase(Locale.ROOT) + "("
                + (first.endsWith("p") ? first + "," + second : second + "," + first) + ")";
    }

    private static String simple(String option, String text) {
        Matcher parts = SIMPLE.matcher(text);
        if (parts.matches()) {
            var number = new BigDecimal(parts.group(1));
            if (parts.group(2).equalsIgnoreCase("ms")) {
                return number.intValue() + "ms";
            } else if (number.signum() > 0 && number.intValue() < 100) {
                return number.stripTrailingZeros().toPlainString() + "p";
            }
        }
        throw config("the option %s takes a value like 99p, 50ms, ALWAYS or NEVER, not %s", option, text);
    }
}
