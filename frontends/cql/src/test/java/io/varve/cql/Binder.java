package io.varve.cql;

import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.JavaValues;
import io.varve.cql.internal.type.Literals;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns the simple literals of a statement into markers, and binds Java values in their place. */
final class Binder {
    private static final Pattern DATA_STATEMENT =
            Pattern.compile("(?is)\\s*(INSERT|UPDATE|DELETE|BEGIN|SELECT.*?\\bFROM\\b)");
    /** The first group is what must be left as it is: a quoted name, a comment, or the arguments of a function. */
    private static final Pattern LITERAL = Pattern.compile(
            "(?s)(\"[^\"]*\"|\\$\\$.*?\\$\\$|--[^\n]*|//[^\n]*|/\\*.*?\\*/|\\w\\((?:'[^']*'|[^()'])*\\))"
                    + "|'(?:[^']|'')*'|(?<![\\w.-])(?:\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|0x\\p{XDigit}*|-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d+)?|true|false)(?![\\w.-])");

    private Binder() {}

    /** Whatever is refused as text is refused here too, and arithmetic keeps its literals, whose types it goes by. */
    static Request bind(Session session, String statement) {
        Prepared literal = session.prepare(statement);
        Matcher start = DATA_STATEMENT.matcher(statement);
        if (!start.lookingAt()
                || !literal.markers().isEmpty()
                || statement.matches("(?s).*([\\d)'] [-+*/%] |= \\w+ -\\d|\\d-\\d\\dT.*[^']$|µ|TTL.*TTL).*")) {
            return literal.bind();
        }
        List<String> texts = new ArrayList<>();
        String marked = start.group()
                + LITERAL.matcher(statement.substring(start.end())).replaceAll(match -> {
                    if (match.group(1) != null) {
                        return Matcher.quoteReplacement(match.group());
                    }
                    texts.add(
                            match.group().startsWith("'")
                                    ? match.group()
                                            .substring(1, match.group().length() - 1)
                                            .replace("''", "'")
                                    : match.group());
                    return "?";
                });
        Prepared prepared = session.prepare(marked);
        List<ColumnSpec> markers = prepared.markers();
        return prepared.bind(IntStream.range(0, texts.size())
                .mapToObj(i -> value((CqlType) markers.get(i).type(), texts.get(i)))
                .toArray());
    }

    private static Object value(CqlType type, String text) {
        byte[] serialized = Literals.parse(type, text);
        return serialized.length == 0 ? ByteBuffer.allocate(0) : JavaValues.read(type, serialized);
    }
}
