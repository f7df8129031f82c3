package io.varve.cql.internal.transfer;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.cql.DataType;
import io.varve.cql.DataType.Kind;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.Literals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart the text of a collection, tuple or user-defined type, and leaves each value of a native type to its
 * caller. Nothing is evaluated. The type leads the way, so a value needs no quotes unless it is text, and the depth of
 * the recursion is that of the type.
 *
 * <pre>
 * CQL          {town: 'O''Hare', days: [2022-05-06], n: null}     cqlsh writes nothing for that null
 * JSON         {"town": "O'Hare", "days": ["2022-05-06"]}
 * Python       {'town': "O'Hare", 'days': ['2022-05-06'], 'n': None}
 * PostgreSQL   (O'Hare,{2022-05-06},)
 * </pre>
 */
public final class LiteralReader {
    /** JSON is read under each of these. */
    public enum Syntax {
        CQL,
        PYTHON,
        POSTGRES
    }

    /** Reads a value of a native type. */
    public interface Natives {
        byte @Nullable [] read(DataType type, String text, boolean isQuoted);
    }

    private static final String JSON_ESCAPES = "\\\"/bfnrtu";
    private static final String PYTHON_ESCAPES = JSON_ESCAPES + "'xU";

    private final String text;
    private final Syntax syntax;
    private final Natives natives;
    /** The quote of the first string. CQL and JSON each keep to one, and a mix shows that it is neither. */
    private char firstQuote;

    private int at;

    private LiteralReader(String text, Syntax syntax, Natives natives) {
        this.text = text;
        this.syntax = syntax;
        this.natives = natives;
    }

    /** Returns the value's bytes. Text that is no value of the type ends in an {@link InvalidQueryException}. */
    public static byte @Nullable [] read(DataType type, String text, Syntax syntax, Natives natives) {
        var own = (CqlType) type;
        boolean hasFields = own.kind() == Kind.UDT || own.kind() == Kind.TUPLE;
        // A column of jsonb is JSON, and a vector of pgvector looks like it.
        boolean isJson =
                syntax == Syntax.POSTGRES && (own.kind() == Kind.MAP || !text.startsWith(hasFields ? "(" : "{"));
        var reader = new LiteralReader(text, isJson ? Syntax.CQL : syntax, natives);
        byte[] value = reader.value(own, "");
        if (reader.peek() >= 0) {
            throw reader.expected("the end", own);
        }
        return value;
    }

    /** A value without quotes reaches to the first of {@code ends}. */
    private byte @Nullable [] value(CqlType type, String ends) {
        int first = peek();
        if (syntax == Syntax.PYTHON && type.kind() == Kind.BLOB && accept("b")) {
            return string(type).getBytes(ISO_8859_1);
        } else if (first == '"' || (syntax != Syntax.POSTGRES && (first == '\'' || text.startsWith("$$", at)))) {
            String content = string(type);
            if (!type.parts().isEmpty()) {
                return read(type, content, syntax, natives);
            }
            // That is how CQL spells the value of zero bytes, in a type whose literals are strings.
            return content.isEmpty() && first == '\'' && syntax == Syntax.CQL
                    ? Literals.parse(type, content)
                    : natives.read(type, content, true);
        } else if (!type.parts().isEmpty() && "[{(".indexOf(first) >= 0) {
            return parts(type);
        } else if (first == 'b' && !type.isText() && accept(Literals.emptyValue(type))) {
            return Bytes.EMPTY;
        }
        int start = at;
        String word = word(type, ends);
        if (isNull(word)) {
            return null;
        } else if (type.parts().isEmpty()) {
            byte[] value = natives.read(type, word, false);
            if (value == null || !type.isText() || syntax == Syntax.POSTGRES) {
                return value;
            }
        }
        at = start;
        throw expected(type.isText() ? "text in quotes" : "a bracket", type);
    }

    private boolean isNull(String word) {
        if (syntax == Syntax.POSTGRES) {
            // In a row of fields NULL is text, and the closing bracket tells a row from an array.
            return word.isEmpty() || (word.equals("NULL") && text.endsWith("}"));
        }
        return word.isEmpty() || word.equalsIgnoreCase("null") || (syntax == Syntax.PYTHON && word.equals("None"));
    }

    private String word(CqlType type, String ends) {
        int start = at;
        while (at < text.length() && (ends.indexOf(text.charAt(at)) < 0 || isColonOfClock(type))) {
            at++;
        }
        return text.substring(start, at).trim(); // PostgreSQL puts no quotes around wider spaces.
    }

    /** As in the key of {@code {07:15:00: 1}}. */
    private boolean isColonOfClock(CqlType type) {
        return type.isTime()
                && text.charAt(at) == ':'
                && at + 1 < text.length()
                && Character.isDigit(text.charAt(at + 1));
    }

    private byte[] parts(CqlType type) {
        char opener = text.charAt(at);
        String openers = switch (type.kind()) {
            case MAP -> "{";
            case UDT -> syntax == Syntax.POSTGRES ? "(" : "{";
            case TUPLE -> "([";
            case SET -> "{[";
            default -> syntax == Syntax.POSTGRES ? "{" : "[";
        };
        if (openers.indexOf(opener) < 0) {
            throw expected(openers.substring(0, 1), type);
        }
        at++;
        String closer = opener == '[' ? "]" : opener == '{' ? "}" : ")";
        boolean isNamed = type.kind() == Kind.UDT && opener == '{';
        boolean hasFields = type.kind() == Kind.UDT || type.kind() == Kind.TUPLE;
        List<byte @Nullable []> items =
                new ArrayList<>(Collections.nCopies(isNamed ? type.parts().size() : 0, null));
        Set<Integer> named = new HashSet<>();
        if (!accept(closer)) {
            do {
                if (isNamed) {
                    int field = fieldName(type);
                    require(
                            named.add(field),
                            "the field %s is given twice",
                            type.fieldNames().get(field));
                    items.set(field, value(type.itemType(field), "," + closer));
                    continue;
                } else if (type.kind() == Kind.MAP) {
                    items.add(value(type.keyType(), ":," + closer));
                    expect(":", type);
                }
                require(!hasFields || items.size() < type.parts().size(), "a %s has too many fields", type);
                items.add(value(type.itemType(items.size()), "," + closer));
            } while (accept(",") && (syntax != Syntax.PYTHON || peek() != closer.charAt(0)));
            expect(closer, type);
        }
        // CQL alone lets a tuple stop early.
        boolean mayStop = opener == '(' && syntax == Syntax.CQL;
        require(!hasFields || mayStop || items.size() == type.parts().size(), "a %s has too few fields", type);
        byte[] value = Items.collect(type, items);
        require(
                type.kind() != Kind.MAP || Items.split(type, value).size() == items.size(),
                "a %s has a key twice",
                type);
        return value;
    }

    private int fieldName(CqlType type) {
        // CQL doubles a quote in a name and has no escapes, and cqlsh leaves out the quotes.
        for (int i = 0; i < type.fieldNames().size(); i++) {
            String name = type.fieldNames().get(i);
            if (accept(Names.quote(name) + ":") || accept(name + ":")) {
                return i;
            }
        }
        char before = firstQuote;
        firstQuote = 0;
        String name = peek() == '"' || peek() == '\'' ? string(type) : word(type, ":,}");
        firstQuote = before;
        expect(":", type);
        return type.fieldIndex(type.fieldNames().contains(name) ? name : Names.unquote(name));
    }

    private String string(CqlType type) {
        int start = at;
        if (accept("$$")) {
            at = text.indexOf("$$", at) + 2;
            require(at > start + 2, "a string is never closed");
            return text.substring(start + 2, at - 2);
        }
        int quote = peek();
        firstQuote = firstQuote == 0 ? (char) quote : firstQuote;
        if ((quote != '"' && quote != '\'') || (quote != firstQuote && syntax == Syntax.CQL)) {
            throw expected("a string in " + firstQuote, type);
        }
        boolean hasEscapes = quote == '"' || syntax == Syntax.PYTHON;
        boolean doublesQuotes = !hasEscapes || syntax == Syntax.POSTGRES;
        var content = new StringBuilder();
        for (at++; ; ) {
            require(at < text.length(), "a string is never closed");
            char c = text.charAt(at++);
            boolean hasNext = at < text.length();
            if (c == quote && !(doublesQuotes && hasNext && text.charAt(at) == quote)) {
                break;
            } else if (c == quote || (c == '\\' && hasEscapes && hasNext)) {
                content.append(doublesQuotes ? "" : "\\");
                c = text.charAt(at++);
            }
            content.append(c);
        }
        String plain = doublesQuotes
                ? content.toString()
                : Escapes.decode(content.toString(), syntax == Syntax.PYTHON ? PYTHON_ESCAPES : JSON_ESCAPES);
        if (plain == null) {
            throw invalid("a backslash starts no escape in %s", text.substring(start, at));
        }
        return plain;
    }

    /** The next character that is not a space, or -1 at the end. */
    private int peek() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : -1;
    }

    private boolean accept(String sign) {
        boolean isNext = peek() >= 0 && text.startsWith(sign, at);
        at += isNext ? sign.length() : 0;
        return isNext;
    }

    private void expect(String sign, CqlType type) {
        if (!accept(sign)) {
            throw expected(sign, type);
        }
    }

    private InvalidQueryException expected(String wanted, CqlType type) {
        return invalid(
                "a %s needs %s where it has %s", type, wanted, at < text.length() ? text.substring(at) : "its end");
    }
}
