package io.varve.cql.internal.schema;

import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.RowOrder;
import io.varve.Type;
import io.varve.cql.CqlException;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Parser;
import io.varve.cql.internal.syntax.Statement;
import io.varve.cql.internal.type.CqlType;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one keyspace's schema in the properties of its families. Each table, view and index has its CREATE statement
 * on its own family, so that one atomic change of the engine's schema creates, alters or drops it. The keyspace's
 * options and types are on a family that holds nothing else.
 */
public record StoredSchema(Keyspace keyspace) {
    private static final String KEYSPACE_FAMILY = "cql:keyspace";
    private static final String STATEMENT = "cql";
    private static final String TYPE = "cql.type.";
    private static final String SLOT = "cql.slot.";
    private static final String BASE_KEY = "cql.key.";
    private static final String BUILT = "cql.built";

    public void save(KeyspaceOptions options, Collection<CqlType> types) {
        FamilyOptions stored =
                FamilyOptions.defaults().property(STATEMENT, SchemaText.keyspace(keyspace.name(), options));
        List<CqlType> ordered = SchemaText.inOrderOfCreation(types);
        for (int i = 0; i < ordered.size(); i++) {
            stored = stored.property(TYPE + i, readable(SchemaText.type(ordered.get(i))));
        }
        createOrAlter(KEYSPACE_FAMILY, stored);
    }

    public void save(Table table) {
        Optional<ColumnFamily<?, ?, ?>> family = keyspace.find(table.name());
        FamilyOptions stored = table.options()
                .applyTo(family.map(ColumnFamily::options).orElse(byToken()))
                .property(STATEMENT, readable(SchemaText.table(table)));
        for (Map.Entry<String, Slot> slot : table.slots().entrySet()) {
            stored = stored.property(SLOT + slot.getKey(), slot.getValue().toString());
        }
        if (family.isPresent()) {
            family.get().alter(stored);
        } else {
            keyspace.family(
                    table.name(),
                    FamilyTypes.rowKeys(table),
                    FamilyTypes.names(table),
                    FamilyTypes.values(table),
                    stored);
        }
    }

    /** Its cells are stamped in the order of their commits, so no write comes late and its deletions need no grace. */
    public void save(Derived derived, boolean built) {
        FamilyOptions stored;
        if (derived instanceof View view) {
            stored = view.table().options().applyTo(byToken()).property(STATEMENT, readable(SchemaText.view(view)));
            List<Column> key = view.base().primaryKey();
            for (int i = 0; i < key.size(); i++) {
                stored = stored.property(BASE_KEY + i, key.get(i).name());
            }
        } else {
            stored = FamilyOptions.defaults().property(STATEMENT, SchemaText.index((Index) derived));
        }
        createOrAlter(derived.familyName(), stored.gcGrace(Duration.ZERO).property(BUILT, Boolean.toString(built)));
    }

    /** An index whose table is gone is left out. */
    KeyspaceSchema load() {
        String name = keyspace.name();
        Map<String, ColumnFamily<?, ?, ?>> families = new TreeMap<>();
        keyspace.families().forEach(family -> families.put(family.name(), family));
        ColumnFamily<?, ?, ?> own = families.get(KEYSPACE_FAMILY);
        KeyspaceOptions options = KeyspaceOptions.DEFAULT;
        var types = new Types(name, new TreeMap<>());
        if (own != null && statementOf(own) instanceof Definition.CreateKeyspace statement) {
            options = options.with(statement.with().options());
            for (String text : numbered(own, TYPE)) {
                CqlType type =
                        types.define((Definition.CreateType) Parser.parse(text).statement());
                types.userTypes().put(type.name(), type);
            }
        }
        var schema =
                new KeyspaceSchema(name, options, types, new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), families);
        Map<ColumnFamily<?, ?, ?>, Statement> derived = new HashMap<>();
        for (ColumnFamily<?, ?, ?> family : families.values()) {
            try {
                Statement statement = statementOf(family);
                if (statement instanceof Definition.CreateTable table) {
                    schema.tables().put(family.name(), Tables.define(table, types, slotsOf(family)));
                } else if (statement != null) {
                    derived.put(family, statement);
                } else {
                    schema.tables().computeIfAbsent(family.name(), unused -> FamilyTypes.adopt(name, family));
                }
            } catch (CqlException e) {
                // Java code has put something else in the property. Only statements on that family are refused.
            }
        }
        derived.forEach((family, statement) -> loadDerived(schema, family, statement));
        return schema;
    }

    /** Finishes a DROP TABLE that a crash cut short after the table's own family. */
    public void dropOrphans(KeyspaceSchema schema) {
        for (ColumnFamily<?, ?, ?> family : schema.families().values()) {
            if (family.options().properties().containsKey(BUILT)
                    && statementOf(family) instanceof Definition.CreateIndex index
                    && !schema.families().containsKey(index.table().name())) {
                family.drop();
            }
        }
    }

    private static void loadDerived(KeyspaceSchema schema, ColumnFamily<?, ?, ?> family, Statement statement) {
        boolean built = Boolean.parseBoolean(family.options().properties().get(BUILT));
        if (statement instanceof Definition.CreateView view
                && schema.tables().containsKey(view.select().table().name())) {
            var views = new Views(schema.table(view.select().table().name()), numbered(family, BASE_KEY));
            schema.views().put(family.name(), views.define(view, built));
        } else if (statement instanceof Definition.CreateIndex create
                && schema.tables().containsKey(create.table().name())) {
            Index index = Index.define(create, schema.table(create.table().name()), built);
            schema.indexes().put(index.name(), index);
        }
    }

    private void createOrAlter(String name, FamilyOptions options) {
        keyspace.find(name)
                .ifPresentOrElse(
                        family -> family.alter(options),
                        () -> keyspace.family(name, Type.BYTES, Type.BYTES, Type.BYTES, options));
    }

    /**
     * Written out in full, a statement may pass a limit that it kept as given. It must be refused before it is stored.
     */
    private static String readable(String statement) {
        Parser.parse(statement);
        return statement;
    }

    private static FamilyOptions byToken() {
        return FamilyOptions.defaults().rowOrder(RowOrder.TOKEN);
    }

    private static @Nullable Statement statementOf(ColumnFamily<?, ?, ?> family) {
        String text = family.options().properties().get(STATEMENT);
        return text == null ? null : Parser.parse(text).statement();
    }

    private static List<String> numbered(ColumnFamily<?, ?, ?> family, String prefix) {
        Map<String, String> properties = family.options().properties();
        return Stream.iterate(0, i -> properties.containsKey(prefix + i), i -> i + 1)
                .map(i -> properties.get(prefix + i))
                .toList();
    }

    private static Map<String, Slot> slotsOf(ColumnFamily<?, ?, ?> family) {
        return family.options().properties().entrySet().stream()
                .filter(property -> property.getKey().startsWith(SLOT))
                .collect(Collectors.toMap(
                        property -> property.getKey().substring(SLOT.length()),
                        property -> Slot.parse(property.getValue())));
    }
}
