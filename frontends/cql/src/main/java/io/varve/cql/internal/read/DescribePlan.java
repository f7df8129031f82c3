package io.varve.cql.internal.read;

import static io.varve.cql.internal.Refusals.invalid;
import static java.lang.String.CASE_INSENSITIVE_ORDER;
import static java.util.Objects.requireNonNull;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.plan.Call;
import io.varve.cql.internal.plan.Context;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.plan.Plan;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.SchemaText;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.View;
import io.varve.cql.internal.syntax.QualifiedName;
import io.varve.cql.internal.syntax.Statement.Describe;
import io.varve.cql.internal.syntax.Statement.Subject;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.JavaValues;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DESCRIBE, with the columns that Cassandra gives. Its statements, run in order, make the schema again. */
public record DescribePlan(Context context, Describe describe) implements Plan {
    record Item(String keyspace, String type, String name, String statement) {
        Stream<byte[]> cells() {
            return Stream.of(Names.quote(keyspace), type, Names.quote(name), statement)
                    .map(Bytes::of);
        }
    }

    /** The nodes that hold each token. */
    private static final CqlType RING = CqlType.of(Kind.MAP, CqlType.TEXT, CqlType.of(Kind.LIST, CqlType.TEXT));

    private static final Set<Subject> LISTS =
            Set.of(Subject.KEYSPACES, Subject.TABLES, Subject.TYPES, Subject.FUNCTIONS);

    @Override
    public List<Spec> columns() {
        if (describe.subject() == Subject.CLUSTER) {
            Stream<Spec> ring = showsRing() ? Stream.of(column("range_ownership", RING)) : Stream.empty();
            return Stream.concat(texts("cluster", "partitioner", "snitch"), ring)
                    .toList();
        }
        return texts("keyspace_name", "type", "name", "create_statement")
                .limit(LISTS.contains(describe.subject()) ? 3 : 4)
                .toList();
    }

    @Override
    public @Nullable Outcome run(Call call) {
        context.database().catalog().refresh();
        if (!context.isCurrent()) {
            return null;
        }
        List<Spec> columns = columns();
        Stream<Stream<byte[]>> rows =
                describe.subject() == Subject.CLUSTER ? Stream.of(cluster(call)) : items().map(Item::cells);
        return Outcome.of(
                columns,
                rows.map(cells -> cells.limit(columns.size()).toArray(byte[][]::new))
                        .toList(),
                null);
    }

    private boolean showsRing() {
        KeyspaceSchema keyspace =
                context.keyspace() == null ? null : context.schema().keyspaces().get(context.keyspace());
        return keyspace != null && !keyspace.isSystem();
    }

    private static Stream<byte[]> cluster(Call call) {
        String node = "/" + call.address().getAddress().getHostAddress() + ":"
                + call.address().getPort();
        return Stream.concat(
                Stream.of(SystemRows.CLUSTER_NAME, "Murmur3Partitioner", "SimpleSnitch")
                        .map(Bytes::of),
                Stream.of(JavaValues.write(RING, Map.of(SystemRows.TOKEN, List.of(node)))));
    }

    private static Stream<Spec> texts(String... names) {
        return Stream.of(names).map(name -> column(name, CqlType.TEXT));
    }

    private static Spec column(String name, CqlType type) {
        return new Spec("system", "describe", name, type, false);
    }

    private Stream<Item> all(KeyspaceSchema keyspace) {
        return all(keyspace, describe.internals());
    }

    static Stream<Item> all(KeyspaceSchema keyspace, boolean internals) {
        return Stream.of(
                        Stream.of(keyspace(keyspace)),
                        types(keyspace),
                        keyspace.tables().values().stream()
                                .sorted(Comparator.comparing(Table::name, CASE_INSENSITIVE_ORDER))
                                .flatMap(table -> withDerived(keyspace, table, internals)))
                .flatMap(items -> items);
    }

    private Stream<Item> items() {
        QualifiedName name = describe.name();
        Stream<KeyspaceSchema> keyspaces = context.schema().keyspaces().values().stream()
                .sorted(Comparator.comparing(KeyspaceSchema::name, CASE_INSENSITIVE_ORDER));
        Stream<KeyspaceSchema> inUse = keyspaces.filter(each -> context.keyspace() == null
                || !LISTS.contains(describe.subject())
                || describe.subject() == Subject.KEYSPACES
                || each.name().equals(context.keyspace()));
        return switch (describe.subject()) {
            case SCHEMA -> inUse.filter(each -> !each.isSystem()).flatMap(this::all);
            case FULL_SCHEMA -> inUse.flatMap(this::all);
            case KEYSPACES -> inUse.map(DescribePlan::keyspace);
            case TABLES -> inUse.flatMap(this::all).filter(item -> item.type.equals("table"));
            case TYPES -> inUse.flatMap(DescribePlan::types);
            case FUNCTIONS, CLUSTER -> Stream.empty();
            case KEYSPACE ->
                all(name == null ? context.currentKeyspace() : context.schema().keyspace(name.name()));
            case ONLY_KEYSPACE ->
                Stream.of(keyspace(
                        name == null
                                ? context.currentKeyspace()
                                : context.schema().keyspace(name.name())));
            case TABLE, TYPE, INDEX, VIEW, ANY -> named(requireNonNull(name));
        };
    }

    private Stream<Item> named(QualifiedName name) {
        Subject subject = describe.subject();
        if (subject == Subject.ANY
                && name.keyspace() == null
                && context.schema().keyspaces().containsKey(name.name())) {
            return all(context.schema().keyspace(name.name()));
        }
        KeyspaceSchema keyspace = context.keyspaceOf(name);
        String word = subject.name().toLowerCase(Locale.ROOT);
        Item item = all(keyspace)
                .filter(each -> each.name.equals(name.name())
                        && (subject == Subject.ANY
                                ? !each.type.equals("type") && !each.type.equals("keyspace")
                                : each.type.endsWith(word)))
                .findFirst()
                .orElseThrow(() -> invalid(
                        "there is no %s %s", subject == Subject.ANY ? "keyspace, table, index or view" : word, name));
        return item.type.equals("table")
                ? withDerived(keyspace, keyspace.table(item.name), describe.internals())
                : Stream.of(item);
    }

    private static Item keyspace(KeyspaceSchema keyspace) {
        return new Item(
                keyspace.name(), "keyspace", keyspace.name(), SchemaText.keyspace(keyspace.name(), keyspace.options()));
    }

    private static Stream<Item> types(KeyspaceSchema keyspace) {
        return SchemaText.inOrderOfCreation(keyspace.types().userTypes().values()).stream()
                .map(type -> new Item(keyspace.name(), "type", type.name(), SchemaText.type(type)));
    }

    private static Stream<Item> withDerived(KeyspaceSchema keyspace, Table table, boolean internals) {
        Stream<Item> derived = keyspace.derivedOf(table).stream()
                .sorted(Comparator.comparing((Derived each) -> each instanceof View)
                        .thenComparing(Derived::name, CASE_INSENSITIVE_ORDER))
                .map(each -> each instanceof View view
                        ? new Item(keyspace.name(), "materialized_view", view.name(), SchemaText.view(view, internals))
                        : new Item(keyspace.name(), "index", each.name(), SchemaText.index((Index) each)));
        return Stream.concat(
                Stream.of(new Item(
                        keyspace.name(), "table", table.name(), SchemaText.table(table, keyspace.types(), internals))),
                derived);
    }
}
