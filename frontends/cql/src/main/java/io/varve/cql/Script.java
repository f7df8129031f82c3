package io.varve.cql;

import io.varve.cql.internal.syntax.Splitter;
import io.varve.cql.internal.type.CqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Text with any number of statements, as a file or a shell has it. */
public final class Script {
    private static final String KEYWORDS = """
            add aggregates all allow alter and apply as asc batch begin by cast cluster clustering columnfamily \
            compact contains count counter create default delete desc describe distinct drop entries exists false \
            filtering flush from frozen full functions group if in index infinity insert into is json key keys \
            keyspace keyspaces limit list map materialized nan not null on only order partition per primary rename \
            schema select set static storage table tables timestamp to token true truncate ttl tuple type types \
            unlogged unset update use using values view where with writetime""";

    private Script() {}

    /** One statement, with its place in the script. Immutable. */
    public static final class Statement {
        private final String text;
        private final String keyword;
        private final int line;
        private final int column;

        private Statement(String text, String keyword, int line, int column) {
            this.text = text;
            this.keyword = keyword;
            this.line = line;
            this.column = column;
        }

        /** Its first word, in lower case. Empty if it starts with something else. */
        public String keyword() {
            return keyword;
        }

        /** Where it starts, counted from 1. */
        public int line() {
            return line;
        }

        /** As {@link Session#prepare}, but a {@link SyntaxException} gives the line and column in the script. */
        public Prepared prepare(Session session) {
            try {
                return session.prepare(text);
            } catch (SyntaxException e) {
                return session.prepare("\n".repeat(line - 1) + " ".repeat(column - 1) + text);
            }
        }

        /** Its text, with its semicolon if it has one. */
        @Override
        public String toString() {
            return text;
        }
    }

    /**
     * Cuts a script at each semicolon that is not in a string, a quoted name, a comment or a batch. The last statement
     * needs none. It never throws: what is wrong with a statement shows when that is prepared.
     */
    public static List<Statement> split(String script) {
        List<Statement> statements = new ArrayList<>();
        int line = 1;
        int column = 1;
        int counted = 0;
        for (var splitter = new Splitter(script); splitter.next(); ) {
            for (; counted < splitter.start(); counted = script.offsetByCodePoints(counted, 1)) {
                boolean endsLine = script.charAt(counted) == '\n'
                        || (script.charAt(counted) == '\r' && !script.startsWith("\n", counted + 1));
                line += endsLine ? 1 : 0;
                column = endsLine ? 1 : column + 1;
            }
            statements.add(new Statement(script.substring(counted, splitter.end()), splitter.keyword(), line, column));
        }
        return statements;
    }

    /** Whether the text stops inside a statement or a comment, so that a shell should read another line. */
    public static boolean awaitsMore(String script) {
        var splitter = new Splitter(script);
        while (splitter.next()) {
            if (splitter.awaitsMore()) {
                return true;
            }
        }
        return false;
    }

    /** The words of statements and the names of the native types, in lower case and sorted. */
    public static List<String> keywords() {
        return Stream.concat(Stream.of(KEYWORDS.split(" ")), CqlType.NATIVES.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }
}
