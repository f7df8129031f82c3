package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values to and from text. */
public final class Literals {
    private static final Pattern IPV4 = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})");
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}.]*+:[\\p{XDigit}:.]*+");
    private static final Map<Kind, String> EXAMPLES = Map.of(
            Kind.TIMESTAMP, "'2024-02-29 12:34:56.789+0000'",
            Kind.DATE, "'2024-02-29'",
            Kind.TIME, "'12:34:56.789'",
            Kind.DURATION, "1h30m",
            Kind.BLOB, "0xcafe",
            Kind.INET, "'192.0.2.1'");

    private Literals() {}

    /** Whether the type's literals are strings. */
    public static boolean isQuoted(CqlType type) {
        return type.isText() || type.isTime() || type.kind() == Kind.INET;
    }

    /** How the value of zero bytes is spelled, in a type that has no constant for it. */
    public static String emptyValue(CqlType type) {
        return "blob_as_" + type + "(0x)";
    }

    /** Reads a value of a native type from its text, which has no quotes. */
    public static byte[] parse(CqlType type, String text) {
        if (text.length() > Limits.NUMBER_SIZE && !type.isText() && type.kind() != Kind.BLOB) {
            throw invalid(
                    "a %s is spelled with %s characters, and the limit is %s", type, text.length(), Limits.NUMBER_SIZE);
        }
        try {
            byte[] value = text.isEmpty() && type.kind() != Kind.DURATION ? Bytes.EMPTY : read(type, text);
            return type.kind() == Kind.TEXT ? value : Validation.check(type, value);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException | UnknownHostException e) {
            String example = EXAMPLES.get(type.kind());
            throw invalid(
                    "%s is not a value of the type %s%s",
                    Names.string(text), type, example == null ? "" : ", which is written like " + example);
        }
    }

    /** The text of a value of a native type, without quotes. */
    public static String text(CqlType type, byte[] value) {
        if (value.length == 0 && type.kind() != Kind.BLOB) {
            return "";
        }
        return switch (type.kind()) {
            case BLOB -> "0x" + HexFormat.of().formatHex(value);
            case TIMESTAMP -> Times.formatTimestamp(value);
            case TIME -> Times.formatTime(value);
            case INET -> address(value).getHostAddress();
            default -> String.valueOf(JavaValues.read(type, value));
        };
    }

    /** Any value as a CQL literal. */
    public static String format(CqlType type, byte @Nullable [] value) {
        if (value == null) {
            return "null";
        }
        if (type.parts().isEmpty()) {
            String text = text(type, value);
            if (isQuoted(type)) {
                return Names.string(text);
            }
            return text.isEmpty() ? emptyValue(type) : text;
        }
        List<byte @Nullable []> items = Items.split(type, value);
        var text = new StringBuilder();
        for (int i = 0; i < items.size(); i++) {
            text.append(i == 0 ? "" : type.kind() == Kind.MAP && i % 2 == 1 ? ": " : ", ")
                    .append(
                            type.kind() == Kind.UDT
                                    ? Names.quote(type.fieldNames().get(i)) + ": "
                                    : "")
                    .append(format(type.itemType(i), items.get(i)));
        }
        return switch (type.kind()) {
            case LIST, VECTOR -> "[" + text + "]";
            case TUPLE -> "(" + text + ")";
            default -> "{" + text + "}";
        };
    }

    static InetAddress address(byte[] value) {
        try {
            return InetAddress.getByAddress(value);
        } catch (UnknownHostException e) {
            throw invalid("an inet has 4 or 16 bytes, not %s", value.length);
        }
    }

    private static byte[] read(CqlType type, String text) throws UnknownHostException {
        return switch (type.kind()) {
            case ASCII, TEXT -> Bytes.of(text);
            case BLOB -> {
                require(
                        text.regionMatches(true, 0, "0x", 0, 2),
                        "a blob is written as 0x and hex digits, not as %s",
                        text);
                yield HexFormat.of().parseHex(text.substring(2));
            }
            case BOOLEAN -> Bytes.of(spelledAs(Boolean.valueOf(text), text));
            case TINYINT -> Bytes.of(Byte.parseByte(text), Byte.BYTES);
            case SMALLINT -> Bytes.of(Short.parseShort(text), Short.BYTES);
            case INT -> Bytes.of(Integer.parseInt(text), Integer.BYTES);
            case BIGINT, COUNTER -> Bytes.of(Long.parseLong(text));
            case VARINT -> new BigInteger(text).toByteArray();
            case DECIMAL -> Numbers.of(new BigDecimal(text));
            case FLOAT -> Numbers.narrow(Float.valueOf(inJavasCase(text)), type);
            case DOUBLE -> Numbers.narrow(Double.valueOf(inJavasCase(text)), type);
            case UUID, TIMEUUID -> JavaValues.write(type, spelledAs(UUID.fromString(text), text));
            case TIMESTAMP -> Times.parseTimestamp(text);
            case DATE -> Times.parseDate(text);
            case TIME -> Times.parseTime(text);
            case DURATION -> Durations.write(Durations.parse(text));
            case INET -> parseAddress(text);
            case LIST, SET, MAP, TUPLE, UDT, VECTOR -> throw new IllegalArgumentException(text);
        };
    }

    private static String inJavasCase(String number) {
        return number.toLowerCase(Locale.ROOT).replace("nan", "NaN").replace("infinity", "Infinity");
    }

    /** The JDK reads anything as a boolean, and fills up a UUID that is cut short. */
    private static <T> T spelledAs(T value, String text) {
        if (!value.toString().equalsIgnoreCase(text)) {
            throw new IllegalArgumentException(text);
        }
        return value;
    }

    /** Takes only numeric addresses, so that no statement can make the process look up a name. */
    private static byte[] parseAddress(String text) throws UnknownHostException {
        Matcher parts = IPV4.matcher(text);
        if (parts.matches()) {
            var out = new Out();
            for (int i = 1; i <= parts.groupCount(); i++) {
                int part = Integer.parseInt(parts.group(i));
                require(part <= 0xff, "%s is not an address, since %s is above 255", text, part);
                out.put(part);
            }
            return out.toArray();
        }
        if (!IPV6.matcher(text).matches()) {
            throw new UnknownHostException(text);
        }
        return InetAddress.getAllByName("[" + text + "]")[0].getAddress();
    }
}
