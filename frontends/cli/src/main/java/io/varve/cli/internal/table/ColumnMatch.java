package io.varve.cli.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.input.Header;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlText;
import io.varve.cql.internal.inspect.StoredTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the column of a table that a field's name stands for. */
final class ColumnMatch implements Header.Wanted {
    /** Where a field goes: to a column's value or one of its times. The column after the last is the row itself. */
    record Place(int column, @Nullable TimeField time) {
        private static final Place IGNORED = new Place(-1, null);

        boolean isIgnored() {
            return column < 0;
        }
    }

    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\v_\"'-]");
    private static final Pattern TIME = Pattern.compile("(?is)(expires|ttl|writetime)\\((.+)\\)");

    private final StoredTable table;
    private final List<String> columns;
    private final int keys;
    private final IntPredicate comesLast;
    private final Map<String, List<String>> byLooseName = new TreeMap<>(Text.NAME_ORDER);
    private final Set<String> ignored = new TreeSet<>(Text.NAME_ORDER);

    /** @param comesLast which columns a file without a header has after all others */
    ColumnMatch(StoredTable table, List<String> ignoredFields, IntPredicate comesLast) {
        this.comesLast = comesLast;
        this.table = table;
        columns = table.columns().stream().map(ColumnSpec::name).toList();
        keys = table.partitionKey().size() + table.clustering().size();
        columns.forEach(name -> byLooseName
                .computeIfAbsent(loose(name), unused -> new ArrayList<>())
                .add(name));
        ignoredFields.forEach(name -> ignored.add(loose(name)));
    }

    /** The place of each field. Surplus fields are noted once, and left out from then on. */
    List<Place> adopt(List<String> names, Consumer<String> notes) {
        List<Place> places = places(names);
        for (int i = 0; i < places.size(); i++) {
            if (places.get(i).isIgnored() && !names.get(i).isEmpty() && ignored.add(loose(names.get(i)))) {
                notes.accept(table + " has no column " + Text.quote(names.get(i)) + ", so that field is left out");
            }
        }
        return places;
    }

    /** As Cassandra's tools write them: the key, and then the others by name. */
    List<ColumnSpec> columnsInOrder() {
        List<ColumnSpec> all = new ArrayList<>(table.columns());
        all.subList(keys, all.size())
                .sort(Comparator.comparing((ColumnSpec column) -> comesLast.test(columns.indexOf(column.name())))
                        .thenComparing(column -> column.name().getBytes(UTF_8), Arrays::compareUnsigned));
        return all;
    }

    @Override
    public List<String> inOrder() {
        return columnsInOrder().stream().map(ColumnSpec::name).toList();
    }

    @Override
    public long matches(Header header) {
        return header.namedFields().stream().filter(this::isColumn).count();
    }

    @Override
    public Optional<String> fault(Header header) {
        if (matches(header) == 0) {
            return Optional.of("no line names the columns of " + table + ", which are " + Text.quoteAll(columns)
                    + "; the file has " + Text.quoteAll(header.namedFields()) + ". If it has no header, give --format"
                    + " cqlsh, dsbulk or postgres for a file of theirs, or name its fields with --header");
        }
        try {
            places(header.names());
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public boolean isKey(String name) {
        return byLooseName.getOrDefault(loose(name), List.of()).stream().anyMatch(columns.subList(0, keys)::contains);
    }

    private List<Place> places(List<String> names) {
        // While a column lacks a field, an unknown name may be a misspelling of it.
        boolean isComplete = names.stream().filter(this::isColumn).count() >= columns.size();
        List<Place> places = names.stream().map(name -> place(name, isComplete)).toList();
        Map<Place, String> taken = new HashMap<>();
        for (int i = 0; i < places.size(); i++) {
            Place place = places.get(i);
            Place same = place.time == TimeField.TTL ? new Place(place.column, TimeField.EXPIRES) : place;
            String earlier = place.isIgnored() ? null : taken.put(same, names.get(i));
            if (earlier != null) {
                throw new Failure("the fields " + Text.quote(earlier) + " and " + Text.quote(names.get(i))
                        + " are both for the "
                        + (place.time == null ? "column " + CqlText.name(columns.get(place.column)) : "same time"));
            }
        }
        for (int key = 0; key < table.partitionKey().size(); key++) {
            if (!taken.containsKey(new Place(key, null))) {
                throw new Failure("there is no field for " + CqlText.name(columns.get(key))
                        + ", which is in the primary key of " + table);
            }
        }
        return places;
    }

    private Place place(String name, boolean isComplete) {
        Matcher time = TIME.matcher(name);
        if (name.isEmpty() || ignored.contains(loose(name))) {
            return Place.IGNORED;
        } else if (isColumn(name) || !time.matches()) {
            return isComplete && !isColumn(name) ? Place.IGNORED : new Place(indexOf(name), null);
        }
        Place owner = time.group(2).equals(TimeField.ROW)
                ? new Place(columns.size(), null)
                : place(time.group(2), isComplete);
        return owner.isIgnored() || owner.column < keys
                ? Place.IGNORED
                : new Place(owner.column, TimeField.valueOf(time.group(1).toUpperCase(Locale.ROOT)));
    }

    private boolean isColumn(String name) {
        return byLooseName.containsKey(loose(name));
    }

    private int indexOf(String name) {
        List<String> alike = byLooseName.getOrDefault(loose(name), List.of());
        // SELECT JSON puts quotes of its own around a name.
        String exact = alike.contains(name) ? name : name.replace("\"", "");
        if (alike.size() == 1 || alike.contains(exact)) {
            return columns.indexOf(alike.size() == 1 ? alike.get(0) : exact);
        }
        throw new Failure(
                alike.isEmpty()
                        ? table + " has no column " + Text.quote(name) + ", only " + Text.quoteAll(columns)
                                + "; rename the field, or leave it out with --ignore"
                        : "the field " + Text.quote(name) + " may be any of " + Text.quoteAll(alike)
                                + "; spell it as one of them");
    }

    private static String loose(String name) {
        return SEPARATORS.matcher(name).replaceAll("");
    }
}
