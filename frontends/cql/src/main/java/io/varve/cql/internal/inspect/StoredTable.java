package io.varve.cql.internal.inspect;

import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.CqlText;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.schema.Catalog;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Slot;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.CellDescriber;
import io.varve.cql.internal.storage.DroppedCells;
import io.varve.cql.internal.storage.Storage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as its family stores it, for the command line alone. It turns the family's row keys, names and
 * values into words for people, whose form may change. It keeps the schema that it was found with.
 */
public final class StoredTable {
    /** One end of a deleted range. Its text is empty if the range reaches that end of the partition. */
    public record Bound(String text, boolean included) {}

    /** Names of the family. The first is included, and null stands for that end of the row. */
    public record NameRange(@Nullable Object from, @Nullable Object to, boolean toIncluded) {}

    private final KeyspaceSchema keyspace;
    private final Table table;
    private final Storage storage;
    private final CellDescriber describer;
    private final DroppedCells dropped;
    private final boolean hasDropped;
    private final boolean hasDerived;

    private StoredTable(KeyspaceSchema keyspace, Table table) {
        this.keyspace = keyspace;
        this.table = table;
        storage = new Storage(keyspace, table);
        describer = new CellDescriber(storage);
        dropped = new DroppedCells(storage);
        hasDropped = table.slots().values().stream().anyMatch(Slot::wasDropped);
        hasDerived = !keyspace.derivedOf(table).isEmpty();
    }

    /** By bare names. A family that Java code made is a table too, if CQL has its types. */
    public static Optional<StoredTable> find(Cql cql, String keyspace, String name) {
        var catalog = new Catalog(cql.store());

        return Optional.ofNullable(catalog.current().keyspaces().get(keyspace))
                .filter(schema -> schema.families().containsKey(name) && schema.find(name) != null)
                .map(schema -> new StoredTable(schema, schema.table(name)));
    }

    /** Every table of a keyspace, by the name of its family. */
    public static Map<String, StoredTable> all(Cql cql, String keyspace) {
        KeyspaceSchema schema = new Catalog(cql.store()).current().keyspaces().get(keyspace);
        Map<String, StoredTable> tables = new HashMap<>();
        if (schema != null) {
            schema.tables().values().stream()
                    .filter(table -> schema.families().containsKey(table.name()))
                    .forEach(table -> tables.put(table.name(), new StoredTable(schema, table)));
        }
        return tables;
    }

    /** Whether a cell that is live in the family is hidden from queries, because its column was dropped. */
    public boolean isDropped(Object name, long timestampMicros) {
        return hasDropped && dropped.isHidden(name, timestampMicros);
    }

    /** Whether Java code may write to the family: the table has COMPACT STORAGE, and no index or view follows it. */
    public boolean acceptsJavaWrites() {
        return table.isCompact() && !hasDerived;
    }

    public KeyspaceSchema keyspace() {
        return keyspace;
    }

    public Storage storage() {
        return storage;
    }

    public boolean isView() {
        return table.form() == Table.Form.VIEW;
    }

    /** Whether its rows are stored from the greatest value of the first clustering column down. */
    public boolean descends() {
        return !table.clustering().isEmpty() && table.clustering().get(0).descending();
    }

    /** In the order of {@code SELECT *}, which starts with the primary key. */
    public List<ColumnSpec> columns() {
        return specs(table.columns());
    }

    public List<ColumnSpec> partitionKey() {
        return specs(table.partitionKey());
    }

    public List<ColumnSpec> clustering() {
        return specs(table.clustering());
    }

    /** The family's row key, from each value of the partition key as {@link CqlText#parse} reads it. */
    public Object rowKey(List<String> values) {
        Refusals.require(
                values.size() == table.partitionKey().size(),
                "the partition key of %s is (%s), so it needs one value for each, not %s",
                table,
                Names.list(table.partitionKey()),
                values.size());
        return describer.rowKey(parse(table.partitionKey(), values));
    }

    /** The family's names in the rows that start with these clustering values. With none, those of static cells too. */
    public NameRange names(List<String> values) {
        Refusals.require(
                values.size() <= table.clustering().size(),
                "the primary key of %s is (%s), and more values are given",
                table,
                Names.list(table.primaryKey()));
        if (values.isEmpty()) {
            return new NameRange(null, null, true);
        }
        CellDescriber.NameRange names = describer.names(parse(table.clustering(), values));
        return new NameRange(names.from(), names.to(), names.toIncluded());
    }

    public String describeRowKey(Object rowKey) {
        return describer.partition(rowKey);
    }

    /** The clustering values, the column and, in a collection or user-defined type, the element or field. */
    public String describeName(Object name) {
        return describer.name(name);
    }

    /** A CQL literal. The timestamp tells whether the cell went with a column that was dropped. */
    public String describeValue(Object name, Object value, long timestampMicros) {
        return describer.value(name, value, timestampMicros);
    }

    /** The start or the end of a deleted range of the family's names. */
    public Bound describeBound(Object name, boolean included, boolean isEnd) {
        CellDescriber.RangeEnd end = describer.bound(name, included, isEnd);
        return new Bound(end.text(), end.included());
    }

    /** The keyspace and the name, as they go into a statement. */
    @Override
    public String toString() {
        return table.toString();
    }

    private List<ColumnSpec> specs(List<Column> columns) {
        return columns.stream()
                .<ColumnSpec>map(column -> Spec.of(table, column.name(), column.type()))
                .toList();
    }

    private static byte[][] parse(List<Column> columns, List<String> texts) {
        byte[][] values = new byte[texts.size()][];
        Arrays.setAll(
                values, i -> CqlText.parse(columns.get(i).type(), texts.get(i)).array());
        return values;
    }
}
