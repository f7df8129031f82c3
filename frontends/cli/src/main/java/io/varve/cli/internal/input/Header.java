package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A line read as a header. */
public final class Header {
    /** What cannot be seen around a name: spaces and, in front, such format characters as pasted or joined text brings. */
    private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\p{Cf}]++|(?<![\\h\\v])[\\h\\v]++$");

    /** What an import looks for in a header. */
    public interface Wanted {
        /** How many of the wanted names it has. */
        long matches(Header header);

        /** Why a file cannot be imported under it. */
        Optional<String> fault(Header header);

        boolean isKey(String name);

        /** The fields of a dump that has no header. Empty if there is no telling. */
        default List<String> inOrder() {
            return List.of();
        }
    }

    private final List<String> names;
    private final int width;

    Header(List<String> fields) {
        names = fields.stream().map(Header::unpad).toList();
        width = named().max().orElse(-1) + 1;
    }

    /** Without padding. Spreadsheets leave columns without a name, which are empty here. */
    public List<String> names() {
        return names.subList(0, width);
    }

    public List<String> namedFields() {
        return named().mapToObj(names::get).toList();
    }

    /** The indexes of the fields that have a name. */
    public IntStream named() {
        return IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty());
    }

    /** Of the field with this very name, or else with one that differs in letter case. -1 if there is none. */
    public int indexOf(String wanted) {
        String name = unpad(wanted);
        return IntStream.concat(
                        named().filter(i -> names.get(i).equals(name)),
                        named().filter(i -> Text.NAME_ORDER.compare(names.get(i), name) == 0))
                .findFirst()
                .orElse(-1);
    }

    /** Why a line of data does not fit under this header. Fields before {@code from} need no name. */
    Optional<String> misfit(List<String> fields, int from) {
        for (int i = from; i < fields.size(); i++) {
            if ((i >= width || names.get(i).isEmpty()) && !fields.get(i).isBlank()) {
                return Optional.of("field " + (i + 1) + ", " + Text.quote(fields.get(i))
                        + ", has no name in the header; name it, or "
                        + (i == 0
                                ? "give --format pandas to leave out a data frame's index"
                                : "quote the field that has the delimiter in it"));
            }
        }
        if (fields.size() >= width) {
            return Optional.empty();
        }
        return Optional.of(
                fields.size() == 1
                        ? "it has only " + Text.quote(fields.get(0)) + ", but the header has " + width + " fields"
                        : "it has " + fields.size() + " fields, but the header has " + width);
    }

    /** Whether a line is this header again, as in files that were joined. */
    boolean isRepeatedBy(List<String> fields) {
        return fields.size() >= width
                && fields.get(width - 1).contains(names.get(width - 1))
                && named().allMatch(i -> isName(unpad(fields.get(i)), names.get(i)));
    }

    /** After the byte order mark of a joined file, a quote opens no field. */
    private static boolean isName(String field, String name) {
        return field.equals(name) || field.equals('"' + name + '"');
    }

    static String unpad(String name) {
        return PADDING.matcher(name).replaceAll("");
    }
}
