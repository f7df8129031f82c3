package io.varve.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.family.ImportShape;
import io.varve.cli.internal.family.KeyFields;
import io.varve.cli.internal.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A line read as a header: which of its fields is the row key, which are columns, and which are values. */
public final class Header {
    private static final int MAX_NAME_BYTES = 65_535;
    private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\ufeff]++|(?<![\\h\\v])[\\h\\v]++$");

    /** Without padding. Spreadsheets leave columns without a name, which are empty here. */
    private final List<String> names;

    private final KeyFields wanted;
    private final int[] keys;
    private final int[] values;
    private final int width;

    Header(List<String> fields, KeyFields wanted) {
        this.wanted = wanted;
        names = fields.stream().map(Header::unpad).toList();
        keys = wanted.all().stream().map(Header::unpad).mapToInt(this::indexOf).toArray();
        values = named().filter(i -> IntStream.of(keys).noneMatch(key -> key == i))
                .toArray();
        width = named().max().orElse(-1) + 1;
    }

    /** How many of the wanted headers it has. */
    public long matches() {
        return IntStream.of(keys).filter(index -> index >= 0).count();
    }

    List<String> namedFields() {
        return pick(named().toArray(), names);
    }

    /** Why the file cannot be imported under this header. */
    public Optional<String> fault() {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] < 0) {
                return Optional.of("the header has no field "
                        + Text.quote(wanted.all().get(i)) + "; it has " + Text.quoteAll(namedFields()));
            }
        }
        for (String name : names) {
            if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
                return Optional.of("the header " + Text.quote(name) + " is over " + Text.count(MAX_NAME_BYTES, "byte"));
            }
        }
        Optional<String> idle = values.length > 0
                ? Optional.empty()
                : Optional.of(
                        "the header has no field besides those of --row and --column, so there is nothing to store");
        return repeated(namedFields())
                .map(name -> "the header has " + Text.quote(name) + " twice")
                .or(() -> repeated(pick(keys, names))
                        .map(name -> "--row and --column name " + Text.quote(name) + " twice"))
                .or(() -> idle);
    }

    /** Why a line of data does not fit under this header. */
    Optional<String> misfit(List<String> fields) {
        for (int i = 0; i < fields.size(); i++) {
            if ((i >= width || names.get(i).isEmpty()) && !fields.get(i).isBlank()) {
                return Optional.of("field " + (i + 1) + ", " + Text.quote(fields.get(i))
                        + ", has no name in the header; name it, or quote the field that has the delimiter in it");
            }
        }
        if (fields.size() < width) {
            return Optional.of("it has " + Text.count(fields.size(), "field") + ", but the header has " + width);
        }
        return row(fields).isEmpty()
                ? Optional.of("the row key, " + Text.quote(row(names)) + ", is empty")
                : Optional.empty();
    }

    /** Whether a line is this header again, as in files that were joined. */
    boolean isRepeatedBy(List<String> fields) {
        return fields.size() >= width
                && row(fields).contains(row(names))
                && named().allMatch(i -> unpad(fields.get(i)).equals(names.get(i)));
    }

    public ImportShape shape() {
        return new ImportShape(new KeyFields(row(names), columns(names)), pick(values, names));
    }

    public String row(List<String> fields) {
        return fields.get(keys[0]);
    }

    public List<String> columns(List<String> fields) {
        return pick(keys, fields).subList(1, keys.length);
    }

    public String value(int index, List<String> fields) {
        return fields.get(values[index]);
    }

    private IntStream named() {
        return IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty());
    }

    private int indexOf(String name) {
        return IntStream.concat(
                        named().filter(i -> names.get(i).equals(name)),
                        named().filter(i -> Text.NAME_ORDER.compare(names.get(i), name) == 0))
                .findFirst()
                .orElse(-1);
    }

    private static List<String> pick(int[] indexes, List<String> fields) {
        List<String> picked = new ArrayList<>(indexes.length);
        for (int index : indexes) {
            picked.add(fields.get(index));
        }
        return picked;
    }

    private static Optional<String> repeated(List<String> names) {
        Set<String> seen = new HashSet<>();
        return names.stream().filter(name -> !seen.add(name)).findFirst();
    }

    private static String unpad(String name) {
        return PADDING.matcher(name).replaceAll("");
    }
}
