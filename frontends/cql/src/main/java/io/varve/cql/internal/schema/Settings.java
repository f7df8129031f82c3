package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static java.util.stream.Collectors.joining;

import io.varve.cql.SyntaxException;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the options of a WITH clause, each as the class that its default has. */
final class Settings {
    private Settings() {}

    /** The earlier options with the given ones in their place. As in Cassandra, a misspelled one is a syntax error. */
    static Map<String, Object> merge(
            Map<String, Object> earlier, Map<String, Object> given, Map<String, Object> defaults) {
        Map<String, Object> merged = new TreeMap<>(earlier);
        given.forEach((name, value) -> {
            Object standard = defaults.get(name);
            if (standard == null) {
                throw new SyntaxException(
                        "there is no option " + Refusals.shorten(name) + Refusals.suggestion(name, defaults.keySet()));
            }
            merged.put(name, convert(name, value, standard));
        });
        return Collections.unmodifiableMap(merged);
    }

    /** Stored options. One that this release does not know stays as it was written. */
    static Map<String, Object> load(Map<String, Object> stored, Map<String, Object> defaults) {
        Map<String, Object> loaded = new TreeMap<>();
        stored.forEach((name, value) -> loaded.put(name, convert(name, value, defaults.getOrDefault(name, value))));
        return Collections.unmodifiableMap(loaded);
    }

    @SuppressWarnings("unchecked") // The parser makes no other maps.
    static Map<String, String> asMap(Object value) {
        return (Map<String, String>) value;
    }

    /** The full name of the class that a map of options names, which must be one of these. */
    static String className(String option, Map<String, String> map, String classPackage, List<String> known) {
        String name = map.getOrDefault("class", "").replace(classPackage, "");
        if (!known.contains(name)) {
            throw config("the option %s needs a 'class', one of %s", option, Names.list(known));
        }
        return classPackage + name;
    }

    static String format(Object value) {
        if (value instanceof Map<?, ?>) {
            return asMap(value).entrySet().stream()
                    .map(entry -> Names.string(entry.getKey()) + ": " + Names.string(entry.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        return value instanceof String text ? Names.string(text) : value.toString();
    }

    private static Object convert(String name, Object value, Object standard) {
        if (!(value instanceof String text)) {
            return standard instanceof Map<?, ?> ? value : refuse(name, value, standard);
        }
        try {
            if (standard instanceof Integer) {
                return Integer.valueOf(text);
            } else if (standard instanceof Double) {
                return Double.valueOf(text);
            } else if (standard instanceof Boolean) {
                return text.matches("(?i)true|yes|1|false|no|0")
                        ? text.matches("(?i)true|yes|1")
                        : refuse(name, value, standard);
            }
            return standard instanceof String ? text : refuse(name, value, standard);
        } catch (NumberFormatException e) {
            return refuse(name, value, standard);
        }
    }

    private static Object refuse(String name, Object value, Object standard) {
        throw new SyntaxException("the option " + name + " takes a value like " + format(standard) + ", not "
                + Refusals.shorten(format(value)));
    }
}
