package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Similarity;
import io.varve.cql.internal.type.Vectors;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A secondary index on one column. Both of Cassandra's kinds lie on the disk alike, and differ in what they answer.
 *
 * @param sai null unless it is storage-attached
 */
public record Index(
        String name,
        Table base,
        Column column,
        Part part,
        @Nullable SaiOptions sai,
        boolean built) implements Derived {

    /** What of the column's value is looked up. */
    public enum Part {
        WHOLE,
        KEYS,
        VALUES,
        ENTRIES
    }

    /** The unbuilt index of a new statement, which must follow every rule. Without a name, it gets an empty one. */
    public static Index define(Definition.CreateIndex statement, Table table) {
        require(table.form() != Table.Form.VIEW, "%s is a view, and cannot have an index", table);
        require(!table.hasCounters(), "%s has counters, and cannot have an index", table);
        require(statement.targets().size() == 1, "an index is on exactly one column");
        String function = statement.targets().get(0).function();
        Column column = table.column(statement.targets().get(0).column());
        CqlType type = column.type();
        require(!type.involves(Kind.DURATION), "%s holds durations, which cannot be indexed", column);
        require(!table.partitionKey().equals(List.of(column)), "%s is the partition key, which needs no index", column);
        require(
                !table.isCompact() || (table.clustering().isEmpty() && !column.isKey()),
                "with COMPACT STORAGE, only the regular columns of a table without clustering columns can be indexed");
        require(
                type.kind() != Kind.UDT || !type.multiCell(),
                "%s has a user-defined type that is not frozen, and cannot be indexed",
                column);
        if (!type.multiCell()) {
            require(
                    function.equals(type.isCollection() ? "full" : ""),
                    "%s is a %s, so its index is on (%s)",
                    column,
                    type,
                    type.isCollection() ? "FULL(" + column + ")" : column);
        } else {
            require(!function.equals("full"), "FULL is for frozen collections, unlike %s", column);
            require(
                    type.kind() == Kind.MAP || function.isEmpty() || function.equals("values"),
                    "KEYS and ENTRIES are for maps, unlike %s",
                    column);
        }
        Index index = load(statement, table, false);
        require(index.sai != null || statement.with().options().isEmpty(), "only an index USING 'sai' takes options");
        if (index.sai != null) {
            index.sai.check(column, index.termType());
            require(
                    index.part != Part.ENTRIES || !type.parts().contains(CqlType.BLOB),
                    "a storage-attached index cannot hold blobs; leave out USING");
        }
        return index;
    }

    /** The index of a stored statement. */
    static Index load(Definition.CreateIndex statement, Table table, boolean built) {
        require(statement.targets().size() == 1, "an index is on exactly one column");
        Definition.IndexTarget target = statement.targets().get(0);
        Column column = table.column(target.column());
        Part part = !column.type().multiCell()
                ? Part.WHOLE
                : switch (target.function()) {
                    case "keys" -> Part.KEYS;
                    case "entries" -> Part.ENTRIES;
                    default -> Part.VALUES;
                };
        return new Index(
                Objects.toString(statement.name(), ""), table, column, part, SaiOptions.load(statement), built);
    }

    @Override
    public String familyName() {
        return "index:" + name;
    }

    public Index named(String newName) {
        return new Index(newName, base, column, part, sai, built);
    }

    /** Whether it finds the rows that pass a test of this column or, if {@code ofElement}, of one entry of it. */
    public boolean answers(Column tested, Operator operator, boolean ofElement) {
        return column.equals(tested)
                && switch (part) {
                    case WHOLE ->
                        !ofElement
                                && similarity() == null
                                && (operator == Operator.EQUAL
                                        || (operator.isBound() && sai != null && hasRanges(column.type())));
                    case KEYS -> operator == Operator.CONTAINS_KEY;
                    case VALUES -> operator == Operator.CONTAINS;
                    case ENTRIES -> operator == Operator.EQUAL && ofElement;
                };
    }

    /** Whether a storage-attached index answers bounds on a column of this type. */
    public static boolean hasRanges(CqlType type) {
        return type.isNumber() || type.isTime() || type.kind() == Kind.TIMEUUID || type.kind() == Kind.INET;
    }

    /** How it ranks vectors, if it is on some. Such an index has no entries, since a search reads the table. */
    public @Nullable Similarity similarity() {
        return sai != null && column.type().kind() == Kind.VECTOR ? sai.similarity() : null;
    }

    /** Refuses a column's new value if it is a vector that this index could not rank. */
    public void requireSearchable(Column written, byte @Nullable [] value) {
        Similarity similarity = similarity();
        if (similarity != null && value != null && column.equals(written)) {
            similarity.requireSearchable(
                    Vectors.read(value, new float[column.type().dimension()]));
        }
    }

    /** The type of what is looked up. A map's entry counts as a tuple. */
    public CqlType termType() {
        CqlType type = column.type();
        return switch (part) {
            case WHOLE -> type;
            case KEYS -> type.keyType();
            case VALUES -> type.elementType();
            case ENTRIES -> CqlType.of(Kind.TUPLE, type.parts());
        };
    }

    /** What it compares in place of text, if its options ignore some differences. */
    public @Nullable UnaryOperator<byte[]> canonicalForm() {
        UnaryOperator<String> analyzer = sai == null ? null : sai.analyzer();
        return analyzer == null ? null : text -> Bytes.of(analyzer.apply(Bytes.toText(text)));
    }

    /** As it stands between the parentheses of CREATE INDEX. */
    public String target() {
        if (!column.type().isCollection()) {
            return column.toString();
        }
        return (part == Part.WHOLE ? "full" : part.name().toLowerCase(Locale.ROOT)) + "(" + column + ")";
    }
}
