package io.varve.cli.internal.table;

import io.varve.cli.internal.input.Header;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlText;
import io.varve.cql.internal.inspect.StoredTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds the column of a table that a field's name stands for. */
final class ColumnMatch implements Header.Wanted {
    /** The index of a field that is left out. */
    static final int IGNORED = -1;

    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\v_\"'-]");

    private final StoredTable table;
    private final List<String> columns;
    private final Map<String, List<String>> byLooseName = new TreeMap<>(Text.NAME_ORDER);
    private final Set<String> ignored = new TreeSet<>(Text.NAME_ORDER);

    ColumnMatch(StoredTable table, List<String> ignoredFields) {
        this.table = table;
        columns = table.columns().stream().map(ColumnSpec::name).toList();
        columns.forEach(name -> byLooseName
                .computeIfAbsent(loose(name), unused -> new ArrayList<>())
                .add(name));
        ignoredFields.forEach(name -> ignored.add(loose(name)));
    }

    /**
     * For each field, the index of its column in the table. Surplus fields are noted once, and left out from then on.
     */
    int[] adopt(List<String> names, Consumer<String> notes) {
        int[] indexes = indexes(names);
        for (int i = 0; i < indexes.length; i++) {
            if (indexes[i] == IGNORED && !names.get(i).isEmpty() && ignored.add(loose(names.get(i)))) {
                notes.accept(table + " has no column " + Text.quote(names.get(i)) + ", so that field is left out");
            }
        }
        return indexes;
    }

    private int[] indexes(List<String> names) {
        // While a column lacks a field, an unknown name may be a misspelling of it.
        boolean isComplete = names.stream().filter(this::isKnown).count() >= columns.size();
        int[] indexes = names.stream()
                .mapToInt(name -> isComplete && !isKnown(name) ? IGNORED : indexOf(name))
                .toArray();
        Map<Integer, String> taken = new HashMap<>();
        for (int i = 0; i < indexes.length; i++) {
            String earlier = indexes[i] == IGNORED ? null : taken.put(indexes[i], names.get(i));
            if (earlier != null) {
                throw new Failure("the fields " + Text.quote(earlier) + " and " + Text.quote(names.get(i))
                        + " are both for the column " + CqlText.name(columns.get(indexes[i])));
            }
        }
        for (int key = 0; key < table.partitionKey().size(); key++) {
            if (!taken.containsKey(key)) {
                throw new Failure("there is no field for " + CqlText.name(columns.get(key))
                        + ", which is in the primary key of " + table);
            }
        }
        return indexes;
    }

    @Override
    public long matches(Header header) {
        return header.namedFields().stream().filter(this::isKnown).count();
    }

    @Override
    public Optional<String> fault(Header header) {
        if (matches(header) == 0) {
            return Optional.of("no line names the columns of " + table + ", which are " + Text.quoteAll(columns)
                    + "; the file needs a header, and has " + Text.quoteAll(header.namedFields()));
        }
        try {
            indexes(header.names());
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private boolean isKnown(String name) {
        return byLooseName.containsKey(loose(name));
    }

    private int indexOf(String name) {
        if (name.isEmpty() || ignored.contains(loose(name))) {
            return IGNORED;
        }
        List<String> alike = byLooseName.getOrDefault(loose(name), List.of());
        // SELECT JSON puts quotes of its own around a name, and the spreadsheet form an apostrophe before it.
        String exact = alike.contains(name) ? name : Formulas.unguard(name).replace("\"", "");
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
