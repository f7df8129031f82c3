package io.varve.cql.internal.syntax;

import io.varve.cql.SyntaxException;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.Token.Kind;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts text into tokens. As in Cassandra, a minus sign that touches a number belongs to it. */
final class Lexer {
    private static final Pattern UUID_LITERAL = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}*+");
    private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.(?:(?!\\.)|(?=\\.\\.))\\d*+)?([eE][+-]?\\d++)?");
    private static final Pattern SPECIAL_FLOAT = Pattern.compile("(?i)-?(?:nan|infinity)\\b");
    private static final Pattern UNITS = Pattern.compile("(?i)-?(?:\\d++(?:mo|ms|us|µs|ns|[ywdhms])){1,32}");
    private static final Pattern ISO_DURATION = Pattern.compile("-?P(?:\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d|\\d++W"
            + "|(?=T?\\d)(?:\\d++Y)?(?:\\d++M)?(?:\\d++D)?(?:T(?:\\d++H)?(?:\\d++M)?(?:\\d++S)?)?)\\b");
    private static final List<String> PAIRS = List.of("<=", ">=", "!=", "+=", "-=", "..");
    private static final String SIGNS = "()[]{}<>=,;.:?+-*/%";

    private final String text;
    private int at;
    private boolean cutShort;

    Lexer(String text) {
        this.text = text;
    }

    Token next() {
        skipSpaceAndComments();
        if (at == text.length()) {
            return new Token(Kind.END, "", at, at);
        }
        char first = text.charAt(at);
        if (first == '\'' || first == '"') {
            return quoted(first);
        }
        if (text.startsWith("$$", at)) {
            int close = find("$$", at + 2, "the string");
            return take(Kind.STRING, text.substring(at + 2, close), close + 2);
        }
        Token constant = constant(first);
        if (constant != null) {
            return constant;
        }
        return isLetter(first) ? word() : sign(first);
    }

    /** An error that says where in the text it is. */
    SyntaxException error(int offset, String problem) {
        int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
        long line = text.chars().limit(lineStart).filter(each -> each == '\n').count() + 1;
        int column = text.codePointCount(lineStart, offset) + 1;
        return new SyntaxException("line " + line + ", column " + column + ": " + problem);
    }

    /** Whether the text has turned out to end inside a string, a quoted name or a comment. */
    boolean isCutShort() {
        return cutShort;
    }

    String spelling(Token token) {
        return token.kind() == Kind.END
                ? "the end of the statement"
                : Refusals.shorten(text.substring(token.start(), token.end()));
    }

    private @Nullable Token constant(char first) {
        Token found = text.startsWith("-", at + 8) ? match(UUID_LITERAL, Kind.UUID) : null;
        char lead = first == '-' && at + 1 < text.length() ? text.charAt(at + 1) : first;
        if (found != null) {
            return found;
        } else if (isDigit(lead)) {
            return number();
        } else if (lead == 'P') {
            return match(ISO_DURATION, Kind.DURATION);
        }
        return "nNiI".indexOf(lead) >= 0 ? match(SPECIAL_FLOAT, Kind.FLOAT) : null;
    }

    private Token number() {
        Matcher number = NUMBER.matcher(text).region(at, text.length());
        number.lookingAt();
        int end = number.end();
        if (end < text.length() && Character.isLetter(text.charAt(end))) {
            Token other = match(HEX, Kind.HEX);
            other = other != null ? other : match(UNITS, Kind.DURATION);
            if (other != null) {
                return other;
            }
        }
        return take(number.start(1) < 0 && number.start(2) < 0 ? Kind.INTEGER : Kind.FLOAT, number.group(), end);
    }

    private Token word() {
        int end = at;
        while (end < text.length()
                && (isLetter(text.charAt(end)) || isDigit(text.charAt(end)) || text.charAt(end) == '_')) {
            end++;
        }
        String word = text.substring(at, end).toLowerCase(Locale.ROOT);
        return take(word.equals("true") || word.equals("false") ? Kind.BOOLEAN : Kind.WORD, word, end);
    }

    private Token sign(char first) {
        for (String pair : PAIRS) {
            if (text.startsWith(pair, at)) {
                return take(Kind.SIGN, pair, at + 2);
            }
        }
        if (SIGNS.indexOf(first) < 0) {
            throw error(at, describe(text.codePointAt(at)) + " may stand only in a 'string' or a \"quoted name\"");
        }
        return take(Kind.SIGN, String.valueOf(first), at + 1);
    }

    /** Pasted text brings spaces and quotes that look like the plain ones, so any but a letter is named too. */
    private static String describe(int character) {
        boolean isVisible = !Character.isISOControl(character)
                && !Character.isSpaceChar(character)
                && Character.getType(character) != Character.FORMAT;
        String name = Character.isLetter(character) ? null : Character.getName(character);
        return "the character %s(U+%04X%s)"
                .formatted(
                        isVisible ? Character.toString(character) + " " : "",
                        character,
                        name == null ? "" : ", " + name.toLowerCase(Locale.ROOT));
    }

    private Token quoted(char first) {
        String quote = String.valueOf(first);
        boolean isName = first == '"';
        int close = find(quote, at + 1, isName ? "the quoted name" : "the string");
        while (text.startsWith(quote, close + 1)) {
            close = find(quote, close + 2, isName ? "the quoted name" : "the string");
        }
        if (isName && close == at + 1) {
            throw error(at, "a quoted name cannot be empty");
        }
        String content = text.substring(at + 1, close).replace(quote + quote, quote);
        return take(isName ? Kind.QUOTED_NAME : Kind.STRING, content, close + 1);
    }

    private void skipSpaceAndComments() {
        while (at < text.length()) {
            if (" \t\r\n".indexOf(text.charAt(at)) >= 0) {
                at++;
            } else if (text.startsWith("--", at) || text.startsWith("//", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else if (text.startsWith("/*", at)) {
                at = find("*/", at + 2, "the comment") + 2;
            } else {
                return;
            }
        }
    }

    private int find(String closer, int from, String what) {
        int found = text.indexOf(closer, from);
        if (found < 0) {
            cutShort = true;
            throw error(at, what + " that starts here is never closed; expected " + closer);
        }
        return found;
    }

    private @Nullable Token match(Pattern pattern, Kind kind) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        return matcher.lookingAt() ? take(kind, matcher.group(), matcher.end()) : null;
    }

    private Token take(Kind kind, String content, int end) {
        var token = new Token(kind, content, at, end);
        at = end;
        return token;
    }

    private static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
