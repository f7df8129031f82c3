package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.schema.Column.Role;
import io.varve.cql.internal.syntax.QualifiedName;
import io.varve.cql.internal.type.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns and options of a table or view. Immutable. */
public final class Table {
    public enum Form {
        PLAIN,
        /** An ordinary family, with a column name for each row or, without clustering columns, for each column. */
        COMPACT,
        VIEW,
        /** Not stored, but made up for each query. */
        SYSTEM
    }

    private static final Comparator<Column> BY_NAME =
            Comparator.comparing(column -> Bytes.of(column.name()), Arrays::compareUnsigned);

    private final String keyspace;
    private final String name;
    private final Form form;
    private final TableOptions options;
    private final Map<String, Slot> slots;
    private final Map<String, Column> byName = new LinkedHashMap<>();
    private final List<Column> partitionKey;
    private final List<Column> clustering;
    private final List<Column> others;
    private final List<Column> all;
    private final Column[] bySlot;
    private final boolean hasCounters;
    private int lastId;

    /** Key columns are taken in the order given. A column without a slot gets a new one. */
    public Table(
            String keyspace,
            String name,
            Form form,
            List<Column> columns,
            Map<String, Slot> slots,
            TableOptions options) {
        this.keyspace = keyspace;
        this.name = name;
        this.form = form;
        this.options = options;
        this.slots = new HashMap<>(slots);
        lastId = slots.values().stream().mapToInt(Slot::id).max().orElse(0);
        partitionKey = place(columns.stream().filter(column -> column.role() == Role.PARTITION_KEY));
        clustering = place(columns.stream().filter(column -> column.role() == Role.CLUSTERING));
        others = place(Stream.of(Role.STATIC, Role.REGULAR)
                .flatMap(role -> byName(
                        columns.stream().filter(column -> column.role() == role).toList())));
        all = List.copyOf(byName.values());
        hasCounters = others.stream().anyMatch(column -> column.type().kind() == DataType.Kind.COUNTER)
                || slots.values().stream().anyMatch(slot -> slot.droppedType().equals("counter"));
        bySlot = new Column[lastId + 1];
        others.forEach(column -> bySlot[column.slot().id()] = column);
    }

    public String keyspace() {
        return keyspace;
    }

    public String name() {
        return name;
    }

    public Form form() {
        return form;
    }

    public TableOptions options() {
        return options;
    }

    /** The one that it was given, or else one that follows from its name. */
    public UUID id() {
        return options.id().orElseGet(() -> UUID.nameUUIDFromBytes(Bytes.of(toString())));
    }

    public Map<String, Slot> slots() {
        return Collections.unmodifiableMap(slots);
    }

    /** In the order of {@code SELECT *}. */
    public List<Column> columns() {
        return all;
    }

    public List<Column> partitionKey() {
        return partitionKey;
    }

    public List<Column> clustering() {
        return clustering;
    }

    public List<Column> primaryKey() {
        return columns().subList(0, partitionKey.size() + clustering.size());
    }

    /** The static columns, and then the regular ones. */
    public List<Column> others() {
        return others;
    }

    public boolean isCompact() {
        return form == Form.COMPACT;
    }

    public boolean hasStatics() {
        return !others.isEmpty() && others.get(0).isStatic();
    }

    public boolean hasCounters() {
        return hasCounters;
    }

    public @Nullable Column find(String column) {
        return byName.get(column);
    }

    public Column column(String column) {
        Column found = byName.get(column);
        if (found == null) {
            throw invalid(
                    "%s has no column %s%s", this, Names.quote(column), Refusals.suggestion(column, byName.keySet()));
        }
        return found;
    }

    /** Null if that column has been dropped, or is newer than this table. */
    public @Nullable Column inSlot(int id) {
        return id < bySlot.length ? bySlot[id] : null;
    }

    int unusedSlotId() {
        return lastId + 1;
    }

    public Table with(List<Column> newColumns, Map<String, Slot> newSlots) {
        return new Table(keyspace, name, form, newColumns, newSlots, options);
    }

    public Table with(TableOptions newOptions) {
        return new Table(keyspace, name, form, columns(), slots, newOptions);
    }

    @Override
    public String toString() {
        return new QualifiedName(keyspace, name).toString();
    }

    /**
     * Cassandra sorts the columns with one cell and those with many apart, taking a name's first byte as signed, and
     * then merges them by unsigned bytes.
     */
    private static Stream<Column> byName(List<Column> columns) {
        Deque<Column> single = new ArrayDeque<>();
        Deque<Column> multiple = new ArrayDeque<>();
        columns.stream()
                .sorted(Comparator.comparing((Column column) -> column.name().charAt(0) < 0x80)
                        .thenComparing(BY_NAME))
                .forEachOrdered(column -> (column.type().multiCell() ? multiple : single).add(column));
        List<Column> merged = new ArrayList<>();
        while (!single.isEmpty() && !multiple.isEmpty()) {
            merged.add((BY_NAME.compare(single.getFirst(), multiple.getFirst()) < 0 ? single : multiple).removeFirst());
        }
        return Stream.of(merged, single, multiple).flatMap(Collection::stream);
    }

    private List<Column> place(Stream<Column> columns) {
        List<Column> placed = new ArrayList<>();
        for (Column column : columns.toList()) {
            Slot slot =
                    column.isKey() ? Slot.MARKER : slots.computeIfAbsent(column.name(), unused -> Slot.of(++lastId));
            placed.add(
                    new Column(column.name(), column.type(), column.role(), column.descending(), placed.size(), slot));
        }
        for (Column column : placed) {
            require(byName.put(column.name(), column) == null, "%s would have two columns named %s", this, column);
        }
        return List.copyOf(placed);
    }
}
