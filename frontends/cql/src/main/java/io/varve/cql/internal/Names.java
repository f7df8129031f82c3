package io.varve.cql.internal;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** How names and strings are spelled in CQL. */
public final class Names {
    private static final Pattern PLAIN = Pattern.compile("[a-z][a-z0-9_]*");
    /** It can never grow: users' statements, and those that stores keep, use every other word as a name. */
    private static final Set<String> RESERVED = Set.of("""
            add allow alter and apply asc authorize batch begin by columnfamily create delete desc describe drop \
            entries execute false from full grant if in index infinity insert into is keyspace limit materialized \
            modify nan norecursive not null of on or order primary rename revoke schema select set table to token \
            true truncate unlogged update use using view where with""".split(" ", -1));

    /** Words that may name a column, but that Cassandra's grammar would not take for a user-defined type. */
    private static final Set<String> NOT_TYPES = Set.of("""
        ascii bigint bitstring blob boolean byte cast complex count counter date decimal distinct double duration \
        enum float inet int interval json macaddr maxwritetime smallint text time timestamp timeuuid tinyint ttl uuid \
        varchar varint writetime""".split(" ", -1));

    private Names() {}

    /** In double quotes, if it would not be read back without them. */
    public static String quote(String name) {
        return PLAIN.matcher(name).matches() && !isReserved(name) && !name.equals("frozen")
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The same, for the name of a user-defined type. */
    public static String quoteType(String name) {
        return NOT_TYPES.contains(name) ? '"' + name + '"' : quote(name);
    }

    public static String string(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }

    /** The name that a key in JSON stands for: in lower case, unless it has double quotes of its own. */
    public static String unquote(String key) {
        return key.length() > 1 && key.startsWith("\"") && key.endsWith("\"")
                ? key.substring(1, key.length() - 1).replace("\"\"", "\"")
                : key.toLowerCase(Locale.ROOT);
    }

    public static String list(Collection<?> items) {
        return items.stream().map(Object::toString).collect(joining(", "));
    }

    public static boolean isReserved(String word) {
        return RESERVED.contains(word);
    }
}
