package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;

import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What one entry of an option's map may be, and how to say that. */
record Rule(String wanted, Predicate<String> test) {
    static final Rule BOOLEAN = oneOf("(?i)", "true", "false");
    static final Rule NUMBER = matching("a number", "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");

    static Rule matching(String wanted, String pattern) {
        return new Rule(wanted, Pattern.compile(pattern).asMatchPredicate());
    }

    static Rule oneOf(String flags, String... words) {
        return matching("one of " + String.join(", ", words), flags + String.join("|", words));
    }

    static Rule between(long least, long most) {
        return new Rule(
                "a whole number "
                        + (most < Integer.MAX_VALUE ? "from " + least + " to " + most : "of at least " + least),
                text -> text.matches("[+-]?\\d{1,18}")
                        && Long.parseLong(text) >= least
                        && Long.parseLong(text) <= most);
    }

    static Rule atLeast(long least) {
        return between(least, Integer.MAX_VALUE);
    }

    /**
     * The entries that follow their rules.
     *
     * @param strict whether any other is refused, or else left out
     */
    static Map<String, String> apply(
            String owner, Map<String, Rule> rules, Map<String, String> entries, boolean strict) {
        Map<String, String> kept = new TreeMap<>();
        entries.forEach((key, value) -> {
            Rule rule = rules.get(key);
            if (rule != null && rule.test.test(value)) {
                kept.put(key, value);
            } else if (strict) {
                throw rule == null
                        ? config("%s has no option %s%s", owner, key, Refusals.suggestion(key, rules.keySet()))
                        : config("the %s of %s must be %s, not %s", key, owner, rule.wanted, Names.string(value));
            }
        });
        return kept;
    }
}
