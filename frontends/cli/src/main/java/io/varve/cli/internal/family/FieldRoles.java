package io.varve.cli.internal.family;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.input.Field;
import io.varve.cli.internal.input.Header;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Which of a header's fields is the row key, which are columns, and which are values. */
final class FieldRoles {
    private static final int MAX_NAME_BYTES = 65_535;

    private final Header header;
    private final KeyFields wanted;
    private final int[] keys;
    private final int[] values;

    FieldRoles(Header header, KeyFields wanted) {
        this.header = header;
        this.wanted = wanted;
        keys = wanted.all().stream().mapToInt(header::indexOf).toArray();
        values = header.named()
                .filter(i -> IntStream.of(keys).noneMatch(key -> key == i))
                .toArray();
    }

    /** Why the file cannot be imported under this header. */
    Optional<String> fault() {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] < 0) {
                return Optional.of("the header has no field "
                        + Text.quote(wanted.all().get(i)) + "; it has " + Text.quoteAll(header.namedFields()));
            }
        }
        for (String name : header.names()) {
            if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
                return Optional.of("the header " + Text.quote(name) + " is over " + Text.count(MAX_NAME_BYTES, "byte"));
            }
        }
        Optional<String> idle = values.length > 0
                ? Optional.empty()
                : Optional.of(
                        "the header has no field besides those of --row and --column, so there is nothing to store");
        return repeated(header.namedFields())
                .map(name -> "the header has " + Text.quote(name) + " twice")
                .or(() -> repeated(pick(keys, header.names()))
                        .map(name -> "--row and --column name " + Text.quote(name) + " twice"))
                .or(() -> idle);
    }

    ImportShape shape() {
        List<String> names = header.names();
        return new ImportShape(new KeyFields(row(names), columns(names)), pick(values, names));
    }

    String row(List<String> fields) {
        String row = fields.get(keys[0]);
        if (row.isEmpty()) {
            throw new Failure("the row key, " + Text.quote(row(header.names())) + ", is empty");
        }
        return row;
    }

    boolean hasNullKey(List<Field> fields) {
        return IntStream.of(keys).anyMatch(key -> fields.get(key).form() == Field.Form.NULL);
    }

    List<String> columns(List<String> fields) {
        return pick(keys, fields).subList(1, keys.length);
    }

    <T> T value(int index, List<T> fields) {
        return fields.get(values[index]);
    }

    private static List<String> pick(int[] indexes, List<String> fields) {
        return IntStream.of(indexes).mapToObj(fields::get).toList();
    }

    private static Optional<String> repeated(List<String> names) {
        Set<String> seen = new HashSet<>();
        return names.stream().filter(name -> !seen.add(name)).findFirst();
    }
}
