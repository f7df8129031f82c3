package io.varve.cql.internal.syntax;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.SyntaxException;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tokens that a parser has yet to take. It remembers what was tried at the next one, for the error message. */
final class Tokens {
    private static final Pattern BARE_DATE =
            Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?(?:[ T]\\d\\d?:[\\d:.]++(?:Z|[+-][\\d:]++)?)?");

    private static final Pattern BARE_TIME = Pattern.compile("\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d++)?");
    private static final Pattern DOTTED_DATE = Pattern.compile("\\d\\d?\\.\\d\\d?\\.\\d{4}");

    private final String text;
    private final Lexer lexer;
    private final List<Token> ahead = new ArrayList<>();
    private final List<String> triedSpellings = new ArrayList<>();
    private int taken;
    private int depth;
    private int markers;

    Tokens(String text) {
        require(
                text.length() <= Limits.STATEMENT_CHARS,
                "the statement has %s characters, and the limit is %s",
                text.length(),
                Limits.STATEMENT_CHARS);
        this.text = text;
        lexer = new Lexer(text);
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance);
    }

    Token take() {
        if (++taken > Limits.STATEMENT_TOKENS) {
            throw invalid("the statement passes the limit of %s words and signs", Limits.STATEMENT_TOKENS);
        }
        peek();
        triedSpellings.clear();
        return ahead.remove(0);
    }

    /** If the first keyword or sign is next, takes it and demands the others. */
    boolean accept(String first, String... rest) {
        if (!peek().is(first)) {
            triedSpellings.add(first);
            return false;
        }
        take();
        expect(rest);
        return true;
    }

    void expect(String... spellings) {
        for (String spelling : spellings) {
            if (!accept(spelling)) {
                throw unexpected();
            }
        }
    }

    String name(String what) {
        if (peek().isName()) {
            return take().text();
        }
        String hint = peek().kind() == Token.Kind.WORD
                ? ", which is reserved; put it in double quotes to use it as a name"
                : "";
        throw error(expectation(what) + hint);
    }

    QualifiedName qualifiedName(String what) {
        String first = name(what);
        return accept(".") ? new QualifiedName(first, name(what)) : new QualifiedName(null, first);
    }

    String columnName() {
        return name("a column's name");
    }

    <T> List<T> separated(String separator, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(separator));
        return items;
    }

    /** Items between commas, up to a closing sign. There may be none. */
    <T> List<T> until(String closer, Supplier<T> item) {
        if (accept(closer)) {
            return List.of();
        }
        List<T> items = separated(",", item);
        expect(closer);
        return items;
    }

    <T> List<T> inParentheses(Supplier<T> item) {
        expect("(");
        List<T> items = separated(",", item);
        expect(")");
        return items;
    }

    /** Parses one level deeper, so that no text can overflow the stack. */
    <T> T nested(Supplier<T> part) {
        int outer = depth;
        deepen();
        T result = part.get();
        depth = outer;
        return result;
    }

    /** Counts a level that lasts until the enclosing {@link #nested} ends. */
    void deepen() {
        if (++depth > Limits.NESTING) {
            throw invalid("the statement passes the limit of %s levels of nesting", Limits.NESTING);
        }
    }

    int newMarker() {
        require(markers < Limits.MARKERS, "the statement passes the limit of %s bind markers", Limits.MARKERS);
        return markers++;
    }

    int markers() {
        return markers;
    }

    SyntaxException unexpected(String... alsoExpected) {
        return error(expectation(alsoExpected));
    }

    SyntaxException error(String problem) {
        // To the lexer, a date or time is several numbers, and the parser stops after the first.
        int start = peek().start();
        while (start > 0 && (Character.isDigit(text.charAt(start - 1)) || text.charAt(start - 1) == '.')) {
            start--;
        }
        Matcher bare = BARE_DATE.matcher(text).region(start, text.length());
        if (bare.lookingAt()) {
            return lexer.error(start, "a date is written in single quotes: '" + bare.group() + "'");
        } else if (bare.usePattern(BARE_TIME).lookingAt()) {
            return lexer.error(start, "a time is written in single quotes: '" + bare.group() + "'");
        } else if (bare.usePattern(DOTTED_DATE).lookingAt()) {
            return lexer.error(start, "a date is written in single quotes, as in '2024-02-29'");
        }
        return lexer.error(peek().start(), problem);
    }

    private String expectation(String... alsoExpected) {
        List<String> options = Stream.concat(
                        triedSpellings.stream()
                                .map(each -> Character.isLetter(each.charAt(0))
                                        ? each.toUpperCase(Locale.ROOT)
                                        : "'" + each + "'"),
                        Stream.of(alsoExpected))
                .distinct()
                .toList();
        int last = options.size() - 1;
        String choice = (last > 0 ? Names.list(options.subList(0, last)) + " or " : "") + options.get(last);
        return "expected " + choice + ", but found " + lexer.spelling(peek());
    }
}
