package io.varve.server;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.TupleValue;
import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.protocol.internal.util.Bytes;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values that the Java driver has decoded, as the lines of a case file. */
public final class DriverAnswer {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS");

    private DriverAnswer() {}

    public static List<String> lines(ResultSet result) {
        List<ColumnDefinition> columns = new ArrayList<>();
        result.getColumnDefinitions().forEach(columns::add);
        if (columns.isEmpty()) {
            return List.of("ok");
        }
        List<String> lines = new ArrayList<>();
        lines.add("columns " + join(columns.size(), " | ", i -> name(columns.get(i))));
        lines.add("types " + join(columns.size(), " | ", i -> type(columns.get(i))));
        result.forEach(row -> lines.add("row " + join(columns.size(), " | ", i -> field(row, i))));
        return lines;
    }

    private static String name(ColumnDefinition column) {
        return column.getName().asInternal();
    }

    private static String type(ColumnDefinition column) {
        return column.getType().asCql(false, true).replace("ks.", "");
    }

    private static String field(Row row, int index) {
        ByteBuffer bytes = row.getBytesUnsafe(index);
        Object value = row.getObject(index);
        if (bytes == null) { // The driver gives an empty collection for it.
            return "null";
        } else if (name(row.getColumnDefinitions().get(index)).startsWith("ttl(")) {
            return "*";
        } else if (value instanceof InetAddress) { // Java turns a mapped IPv6 address into the IPv4 one.
            return inet(Bytes.getArray(bytes));
        }
        boolean mayBeEmpty = value instanceof String || value instanceof ByteBuffer;
        return bytes.hasRemaining() || mayBeEmpty ? text(value) : "empty";
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return each("[", list.stream(), "]");
        } else if (value instanceof Set<?> set) {
            return each("{", set.stream(), "}");
        } else if (value instanceof Map<?, ?> map) {
            return each("{", map.entrySet().stream(), "}");
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return text(entry.getKey()) + ": " + text(entry.getValue());
        } else if (value instanceof TupleValue tuple) {
            return "(" + join(tuple.size(), ", ", i -> tuple.isNull(i) ? "null" : text(tuple.getObject(i))) + ")";
        } else if (value instanceof UdtValue user) {
            IntFunction<String> field =
                    i -> user.getType().getFieldNames().get(i).asInternal() + ": "
                            + (user.isNull(i) ? "null" : text(user.getObject(i)));
            return "{" + join(user.size(), ", ", field) + "}";
        }
        return scalar(value);
    }

    private static String scalar(Object value) {
        if (value instanceof String text) {
            return quote(text);
        } else if (value instanceof ByteBuffer bytes) {
            return Bytes.toHexString(bytes);
        } else if (value instanceof Instant instant) {
            return isOrdinary(LocalDate.ofInstant(instant, ZoneOffset.UTC))
                    ? quote(TIMESTAMP.format(instant))
                    : String.valueOf(instant.toEpochMilli());
        } else if (value instanceof LocalDate day) {
            return isOrdinary(day) ? quote(day.toString()) : String.valueOf(day.toEpochDay() - Integer.MIN_VALUE);
        } else if (value instanceof LocalTime time) {
            return quote(TIME.format(time));
        } else if (value instanceof CqlDuration span) {
            return "duration(" + span.getMonths() + ", " + span.getDays() + ", " + span.getNanoseconds() + ")";
        }
        return value instanceof InetAddress address ? inet(address.getAddress()) : String.valueOf(value);
    }

    private static String inet(byte[] bytes) {
        return quote(
                bytes.length == 4
                        ? join(4, ".", i -> String.valueOf(bytes[i] & 0xff))
                        : join(
                                8,
                                ":",
                                i -> Integer.toHexString(ByteBuffer.wrap(bytes).getChar(2 * i))));
    }

    private static boolean isOrdinary(LocalDate day) {
        return day.getYear() >= 1 && day.getYear() <= 9999;
    }

    private static String quote(String text) {
        return text.replace("\\", "\\\\")
                .replace("'", "''")
                .chars()
                .mapToObj(c -> c < ' ' || c == 0x7f ? "\\x%02x".formatted(c) : String.valueOf((char) c))
                .collect(joining("", "'", "'"));
    }

    private static String each(String open, Stream<?> items, String close) {
        return items.map(DriverAnswer::text).collect(joining(", ", open, close));
    }

    private static String join(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }
}
