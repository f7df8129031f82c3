package io.varve.cli.internal.family;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Tuple;
import io.varve.Type;
import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.text.CommaList;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The values of every stored type, to and from text. What {@link #show} prints, {@link #argument} reads. */
public final class Values {
    private static final String HEX = "0x";

    private Values() {}

    public static String show(Object value) {
        if (value instanceof byte[] bytes) {
            return printable(bytes)
                    .filter(text -> !text.startsWith(HEX))
                    .orElseGet(() -> HEX + HexFormat.of().formatHex(bytes));
        }
        return value instanceof Tuple tuple
                ? CommaList.join(tuple.toList().stream().map(Values::show).toList())
                : value.toString();
    }

    /** Reads a command's argument. Bytes are text, or hex after 0x, and a tuple may stop early. */
    public static Object argument(Type<?> type, String text) {
        return parse(type, text, true);
    }

    /** Reads a field of a file. Bytes are its text, whatever that starts with. */
    static Object field(Type<?> type, String text, Spellings spellings) {
        String plain = switch (type.name()) {
            case "int", "long" -> spellings.wholeNumber(text, false);
            case "double" -> Double.toString(spellings.floating(text, false, false));
            case "boolean" -> Spellings.truth(text);
            case "instant" -> spellings.instant(text).toString();
            default -> text;
        };
        return parse(type, plain, false);
    }

    /** The first parts of a tuple. */
    static Tuple tuple(List<Type<?>> types, List<String> parts, BiFunction<Type<?>, String, Object> reader) {
        if (parts.size() > types.size()) {
            throw new Failure(Text.quote(CommaList.join(parts)) + " has " + parts.size() + " parts, but at most "
                    + types.size() + " can be given");
        }
        return Tuple.of(IntStream.range(0, parts.size())
                .mapToObj(i -> reader.apply(types.get(i), parts.get(i)))
                .toArray());
    }

    /** The text that these bytes are, if they are UTF-8. */
    static Optional<String> text(byte[] bytes) {
        return Optional.of(new String(bytes, UTF_8)).filter(text -> Arrays.equals(text.getBytes(UTF_8), bytes));
    }

    /** Tabs and line breaks belong to text; any other control character is a sign of binary data. */
    static Optional<String> printable(byte[] bytes) {
        return text(bytes).filter(text -> text.chars().noneMatch(c -> Text.isControl(c) && "\t\n\r".indexOf(c) < 0));
    }

    private static Object parse(Type<?> type, String text, boolean hex) {
        try {
            return switch (type.name()) {
                case "utf8", "ascii" -> text;
                case "bytes" ->
                    hex && text.startsWith(HEX)
                            ? HexFormat.of().parseHex(text, HEX.length(), text.length())
                            : text.getBytes(UTF_8);
                case "boolean" -> parseBoolean(text);
                case "int" -> Integer.valueOf(text);
                case "long" -> Long.valueOf(text);
                case "double" -> Double.valueOf(text);
                case "instant" -> Instant.parse(text);
                case "uuid", "time_uuid", "lexical_uuid" -> parseUuid(text);
                case "tuple" -> tuple(type.parts(), CommaList.split(text), (part, each) -> parse(part, each, hex));
                default -> throw new Failure("the type " + type + " has no text form");
            };
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new Failure(Text.quote(text) + " is not a value of the type " + type.name());
        }
    }

    private static Boolean parseBoolean(String text) {
        return spelledAs(Boolean.valueOf(text), text);
    }

    private static UUID parseUuid(String text) {
        return spelledAs(UUID.fromString(text), text);
    }

    /** The JDK reads anything as a boolean, and fills up a UUID that is cut short. */
    private static <T> T spelledAs(T value, String text) {
        if (!value.toString().equalsIgnoreCase(text)) {
            throw new IllegalArgumentException(text);
        }
        return value;
    }
}
