package io.varve.cql.internal.write;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.ColumnFamily;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.commit.Commit;
import io.varve.cql.internal.commit.Locks;
import io.varve.cql.internal.commit.Mutation;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.plan.Context;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Relation;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.syntax.Statement;
import io.varve.cql.internal.syntax.Statement.Assignment;
import io.varve.cql.internal.syntax.Statement.Guard;
import io.varve.cql.internal.syntax.Statement.JsonRow;
import io.varve.cql.internal.syntax.Statement.Verb;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.JsonReader;
import io.varve.cql.internal.where.Restriction;
import io.varve.cql.internal.where.Where;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An INSERT, UPDATE or DELETE that has been checked against its table, and can add its changes to mutations. */
final class Write {
    static final String NO_TIMESTAMP_IN_TRANSACTION =
            "a transaction is ordered by the store, so its writes take no TIMESTAMP";

    private final Statement.Write statement;
    private final Table table;
    private final Map<String, String> replication;
    private final Storage storage;
    private final Locks.OfTable locks;
    private final List<Derivation> derivations;
    private final List<ColumnFamily<?, ?, ?>> families;
    private final List<Operation> operations = new ArrayList<>();
    private final List<Condition> conditions;
    private final Where where;
    private final @Nullable Value json;
    private final Value timestamp;
    private final Value ttl;
    private final int defaultTtl;
    private final boolean onlyStatics;
    private final boolean readsFirst;

    Write(Context context, Statement.Write statement) {
        this.statement = statement;
        KeyspaceSchema keyspace = context.keyspaceOf(statement.table()).writable();
        table = keyspace.table(statement.table().name());
        require(table.form() != Table.Form.VIEW, "%s is a view, which changes only with its table", table);
        replication = keyspace.options().replication();
        storage = new Storage(keyspace, table);
        locks = context.database().locks().of(table.keyspace(), table.name());
        derivations = keyspace.derivedOf(table).stream()
                .filter(Derived::hasEntries)
                .map(derived -> Derivations.of(context.database(), keyspace, derived, storage))
                .toList();
        families = keyspace.familiesOf(table);
        Compiler compiler = context.compiler(keyspace, table, storage);
        JsonRow row = statement.json();
        json = row == null ? null : compiler.term(row.text(), CqlType.TEXT, "[json]");
        if (statement.verb() == Verb.INSERT) {
            where = insertion(row == null ? given(compiler) : fromJson(row.defaultUnset()));
        } else {
            statement
                    .assignments()
                    .forEach(each -> operations.add(Operation.of(each, statement.verb() == Verb.DELETE, compiler)));
            where = Where.of(statement.where(), compiler);
        }
        keyspace.indexesOf(table).forEach(index -> operations.replaceAll(each -> each.checkedFor(index)));
        conditions = statement.guard().conditions().stream()
                .map(relation -> Condition.of(relation, compiler))
                .toList();
        timestamp = compiler.option(statement.using().timestamp(), CqlType.BIGINT, "[timestamp]");
        ttl = compiler.option(statement.using().ttl(), CqlType.INT, "[ttl]");
        require(compiler.aggregates().isEmpty(), "a write cannot hold an aggregate");
        defaultTtl = table.options().defaultTtlSeconds();
        List<Column> touched = Stream.concat(
                        operations.stream().map(Operation::column),
                        conditions.stream().map(Condition::column))
                .toList();
        onlyStatics = !touched.isEmpty()
                && touched.stream().allMatch(Column::isStatic)
                && (statement.verb() != Verb.INSERT || where.onClustering().isEmpty());
        readsFirst = guard().isGiven()
                || table.hasCounters()
                || !derivations.isEmpty()
                || operations.stream().anyMatch(Operation::readsFirst);
        checkKeys();
        checkOptions();
    }

    /** What USING TIMESTAMP gives, if anything. */
    static @Nullable Long timestampOf(Value timestamp, Scope scope) {
        byte[] value = timestamp.get(scope);
        if (value == Value.UNSET) {
            return null;
        } else if (value == null || value.length == 0 || Bytes.toLong(value) == Long.MIN_VALUE) {
            throw invalid("a timestamp must be a bigint above %s", Long.MIN_VALUE);
        }
        return Bytes.toLong(value);
    }

    Storage storage() {
        return storage;
    }

    /** Of its keyspace. */
    Map<String, String> replication() {
        return replication;
    }

    Locks.OfTable locks() {
        return locks;
    }

    /** Its table's, and those of the indexes and views. */
    List<ColumnFamily<?, ?, ?>> families() {
        return families;
    }

    void requireNoTimestamp(Scope scope) {
        require(timestampOf(timestamp, scope) == null, NO_TIMESTAMP_IN_TRANSACTION);
    }

    Guard guard() {
        return statement.guard();
    }

    List<Condition> conditions() {
        return conditions;
    }

    boolean readsFirst() {
        return readsFirst;
    }

    boolean hasOwnTimestamp() {
        return statement.using().timestamp() != null;
    }

    boolean hasIn() {
        return Where.hasIn(where.onPartitionKey()) || Where.hasIn(where.onClustering());
    }

    boolean writesStatics() {
        return operations.stream().anyMatch(operation -> operation.column().isStatic());
    }

    boolean writesRows() {
        return table.clustering().isEmpty() || !where.onClustering().isEmpty();
    }

    List<Integer> keyMarkers() {
        return Context.keyMarkers(
                table,
                statement.verb() != Verb.INSERT
                        ? statement.where()
                        : statement.assignments().stream()
                                .map(each ->
                                        new Relation(new Expr.ColumnName(each.column()), Operator.EQUAL, each.value()))
                                .toList());
    }

    /** Starts a run, and returns the partitions that it will write. */
    List<byte[]> keys(Scope scope) {
        if (json != null) {
            scope.json(JsonReader.readObject(
                    Bytes.toText(json.getGiven(scope, "the JSON")),
                    name -> table.column(name).type()));
        }
        List<byte[]> keys = where.keys(scope);
        if (keys.size() > 1) {
            Where.checkCombinations(keys.size(), rows(scope).size());
        }
        return keys;
    }

    /** The clustering values of each row that it names. */
    List<byte[][]> rows(Scope scope) {
        return where.prefixes(scope);
    }

    Mutation newMutation(Commit commit, byte[] key) {
        return commit.mutate(storage, derivations, key);
    }

    /** @param defaultMicros if it has no timestamp of its own; may be {@link Commit#UNSTAMPED} */
    void addTo(Mutation mutation, Scope scope, long defaultMicros, Tally tally) {
        long micros = Objects.requireNonNullElse(timestampOf(timestamp, scope), defaultMicros);
        if (statement.verb() == Verb.DELETE && operations.isEmpty()) {
            List<Range> ranges =
                    where.onClustering().isEmpty() ? List.of(Range.PARTITION) : where.ranges(scope, storage.format());
            for (Range range : ranges) {
                require(
                        !where.namesRows() || range.low().length <= Limits.KEY_BYTES,
                        "the clustering values take %s bytes, and the limit is %s",
                        range.low().length,
                        Limits.KEY_BYTES);
                mutation.deleteRows(range, micros);
            }
            tally.count();
            return;
        }
        int ttlSeconds = ttlSeconds(scope);
        for (byte[][] clustering : rows(scope)) {
            Mutation.Row row = mutation.row(clustering, micros, ttlSeconds);
            if (statement.verb() == Verb.INSERT
                    && !onlyStatics
                    && (!table.isCompact() || table.others().isEmpty())) {
                row.put(null, null, Bytes.EMPTY);
            }
            for (Operation operation : operations) {
                operation.apply(row, scope);
            }
            tally.count();
        }
    }

    private int ttlSeconds(Scope scope) {
        byte[] value = ttl.get(scope);
        long seconds = value == Value.UNSET ? defaultTtl : value == null ? 0 : Bytes.toLong(value);
        if (seconds < 0 || seconds > Limits.TTL_SECONDS) {
            throw invalid("a TTL is from 0 to %s seconds, not %s", Limits.TTL_SECONDS, seconds);
        }
        return (int) seconds;
    }

    private Map<Column, Value> given(Compiler compiler) {
        Map<Column, Value> values = new LinkedHashMap<>();
        for (Assignment assignment : statement.assignments()) {
            Column column = table.column(assignment.column());
            require(
                    values.put(column, compiler.term(assignment.value(), column.type(), column.name())) == null,
                    "the INSERT names %s twice",
                    column);
        }
        return values;
    }

    private Map<Column, Value> fromJson(boolean defaultUnset) {
        Map<Column, Value> values = new LinkedHashMap<>();
        table.columns()
                .forEach(column -> values.put(
                        column, scope -> scope.json().getOrDefault(column.name(), defaultUnset ? Value.UNSET : null)));
        return values;
    }

    /** An INSERT is an UPDATE whose key is among its values. */
    private Where insertion(Map<Column, Value> values) {
        require(!table.hasCounters(), "%s has counters, which only UPDATE can change", table);
        List<Restriction> key = new ArrayList<>();
        values.forEach((column, value) -> {
            if (column.isKey()) {
                key.add(Restriction.equal(column, value));
            } else {
                operations.add(Operation.replace(column, value, true));
            }
        });
        require(
                !table.isCompact() || table.slots().isEmpty() || !operations.isEmpty(),
                "with COMPACT STORAGE a row exists only through its values, so the INSERT needs one");
        return new Where(table, key);
    }

    private void checkKeys() {
        Verb verb = statement.verb();
        require(
                where.onOthers().isEmpty() && where.onTokens().isEmpty(),
                "%s finds its rows only by the columns of the PRIMARY KEY; test others with IF",
                verb);
        require(
                where.namesPartitions(),
                "%s needs the value of the whole partition key: %s",
                verb,
                Names.list(table.partitionKey()));
        require(
                !onlyStatics || where.onClustering().isEmpty() || (operations.isEmpty() && where.namesRows()),
                "only static columns are written, so clustering columns cannot be restricted");
        boolean deletesRows = verb == Verb.DELETE && operations.isEmpty();
        boolean onlyPrefix =
                where.scattered().isEmpty() && where.onClustering().stream().allMatch(Restriction::isExact);
        boolean shortCompact = table.isCompact() && verb != Verb.DELETE && onlyPrefix && where.prefixSize() > 0;
        boolean enough = where.namesRows()
                || (onlyStatics && !deletesRows)
                || shortCompact
                || (deletesRows && !guard().isGiven());
        if (!enough || !where.scattered().isEmpty()) {
            Column missing = table.clustering()
                    .get(Math.min(where.prefixSize(), table.clustering().size() - 1));
            throw invalid(
                    "this %s needs the value of %s, since rows are stored by (%s)",
                    verb, missing, Names.list(table.clustering()));
        }
    }

    private void checkOptions() {
        boolean hasOptions = hasOwnTimestamp() || statement.using().ttl() != null;
        require(
                !table.hasCounters() || (!hasOptions && !guard().isGiven()),
                "a write to counters takes no TIMESTAMP, TTL or IF");
        if (guard().isGiven()) {
            require(!hasOwnTimestamp(), "a write with IF is ordered by the store, so it takes no TIMESTAMP");
            require(!hasIn(), "a write with IF tests one row, so it takes no IN");
        }
    }
}
