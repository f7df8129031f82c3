package io.varve.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.varve.cql.DataType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A result as the lines of a case file. It reads serialized values by itself, so it shares no fault with the module.
 */
final class Rendering {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

    private Rendering() {}

    static List<String> lines(Result result) {
        if (result.columns().isEmpty()) {
            return List.of("ok");
        }
        List<String> lines = new ArrayList<>();
        lines.add(result.columns().stream().map(ColumnSpec::name).collect(joining(" | ", "columns ", "")));
        lines.add(result.columns().stream().map(column -> type(column.type())).collect(joining(" | ", "types ", "")));
        for (Row row : result) {
            lines.add(IntStream.range(0, row.columns().size())
                    .mapToObj(i -> field(row, i))
                    .collect(joining(" | ", "row ", "")));
        }
        return lines;
    }

    static String error(CqlException refusal) {
        return "error "
                + refusal.getClass()
                        .getSimpleName()
                        .replace("Syntax", "syntax")
                        .replace("InvalidQuery", "invalid")
                        .replace("Configuration", "config")
                        .replace("AlreadyExists", "already-exists")
                        .replace("Exception", "");
    }

    private static String field(Row row, int index) {
        ColumnSpec column = row.columns().get(index);
        return row.serialized(index) != null && column.name().startsWith("ttl(")
                ? "*"
                : value(column.type(), row.serialized(index));
    }

    private static String type(DataType type) {
        String word = type.kind().name().toLowerCase(Locale.ROOT);
        if (type.kind() == Kind.UDT) {
            return type.name();
        }
        return type.parts().isEmpty()
                ? word
                : type.parts().stream().map(Rendering::type).collect(joining(", ", word + "<", ">"));
    }

    private static String value(DataType type, ByteBuffer in) {
        if (in == null) {
            return "null";
        } else if (!in.hasRemaining()
                && !Set.of(Kind.ASCII, Kind.TEXT, Kind.BLOB).contains(type.kind())) {
            return "empty";
        }
        List<? extends DataType> parts = type.parts();
        String text = switch (type.kind()) {
            case LIST -> join("[", in.getInt(), "]", i -> item(parts.get(0), in));
            case SET -> join("{", in.getInt(), "}", i -> item(parts.get(0), in));
            case MAP -> join("{", in.getInt(), "}", i -> item(parts.get(0), in) + ": " + item(parts.get(1), in));
            case VECTOR -> join("[", type.dimension(), "]", i -> element(parts.get(0), in));
            case TUPLE -> join("(", parts.size(), ")", i -> item(parts.get(i), in));
            case UDT -> join("{", parts.size(), "}", i -> type.fieldNames().get(i) + ": " + item(parts.get(i), in));
            case ASCII, TEXT -> quote(new String(rest(in), UTF_8));
            case BLOB -> "0x" + HexFormat.of().formatHex(rest(in));
            case BOOLEAN -> String.valueOf(in.get() != 0);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT -> new BigInteger(rest(in)).toString();
            case DECIMAL ->
                BigDecimal.ONE
                        .scaleByPowerOfTen(-in.getInt())
                        .multiply(new BigDecimal(new BigInteger(rest(in))))
                        .toString();
            case FLOAT -> String.valueOf(in.getFloat());
            case DOUBLE -> String.valueOf(in.getDouble());
            case UUID, TIMEUUID -> new UUID(in.getLong(), in.getLong()).toString();
            case TIMESTAMP -> timestamp(in.getLong());
            case DATE -> date(Integer.toUnsignedLong(in.getInt()));
            case TIME ->
                quote(DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS").format(LocalTime.ofNanoOfDay(in.getLong())));
            case DURATION -> "duration(" + vint(in) + ", " + vint(in) + ", " + vint(in) + ")";
            case INET ->
                in.remaining() == 4
                        ? join("'", 4, "'", i -> String.valueOf(in.get() & 0xff))
                                .replace(", ", ".")
                        : join("'", 8, "'", i -> Integer.toHexString(in.getChar()))
                                .replace(", ", ":");
        };
        return in.hasRemaining() ? text + " and stray bytes" : text;
    }

    private static String item(DataType type, ByteBuffer in) {
        int length = in.hasRemaining() ? in.getInt() : -1;
        if (length < 0) {
            return "null";
        }
        in.position(in.position() + length);
        return value(type, in.slice(in.position() - length, length));
    }

    /** Of a vector. Only those of floats and of text have cases. */
    private static String element(DataType type, ByteBuffer in) {
        int length = type.kind() == Kind.FLOAT ? Float.BYTES : in.get();
        in.position(in.position() + length);
        return value(type, in.slice(in.position() - length, length));
    }

    private static String timestamp(long millis) {
        return isOrdinary(Math.floorDiv(millis, 86_400_000L))
                ? quote(TIMESTAMP.format(Instant.ofEpochMilli(millis)))
                : String.valueOf(millis);
    }

    private static String date(long unsigned) {
        long day = unsigned + Integer.MIN_VALUE;
        return isOrdinary(day) ? quote(LocalDate.ofEpochDay(day).toString()) : String.valueOf(unsigned);
    }

    private static boolean isOrdinary(long epochDay) {
        return epochDay >= LocalDate.parse("0001-01-01").toEpochDay()
                && epochDay <= LocalDate.parse("9999-12-31").toEpochDay();
    }

    private static long vint(ByteBuffer in) {
        long number = in.get() & 0xff;
        int more = 0;
        for (int bit = 0x80; (number & bit) != 0; bit >>= 1, more++) {
            number ^= bit;
        }
        for (; more > 0; more--) {
            number = number << 8 | (in.get() & 0xff);
        }
        return (number & 1) == 0 ? number >>> 1 : ~(number >>> 1);
    }

    private static String quote(String text) {
        String doubled = text.replace("\\", "\\\\").replace("'", "''");
        return "'"
                + Pattern.compile("\\p{Cntrl}")
                        .matcher(doubled)
                        .replaceAll(control ->
                                "\\\\x%02x".formatted((int) control.group().charAt(0)))
                + "'";
    }

    private static String join(String open, int count, String close, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(", ", open, close));
    }

    private static byte[] rest(ByteBuffer in) {
        byte[] bytes = new byte[in.remaining()];
        in.get(bytes);
        return bytes;
    }
}
