package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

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
import io.varve.error.UnsupportedFormatException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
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
    private static final String FORMAT = "cql.format";
    private static final String CURRENT_FORMAT = "1";
    private static final String TABLE_ID = "cql.id";
    private static final String BASE_ID = "cql.base";
    private static final String TYPE = "cql.type.";
    private static final String SLOT = "cql.slot.";
    private static final String BASE_KEY = "cql.key.";
    private static final String BUILT = "cql.built";

    public void save(KeyspaceOptions options, Collection<CqlType> types) {
        FamilyOptions stored = stating(FamilyOptions.defaults(), SchemaText.keyspace(keyspace.name(), options));
        List<CqlType> ordered = SchemaText.inOrderOfCreation(types);
        for (int i = 0; i < ordered.size(); i++) {
            stored = stored.property(TYPE + i, readable(SchemaText.type(ordered.get(i))));
        }
        createOrAlter(KEYSPACE_FAMILY, stored);
    }

    public void save(Table table) {
        Optional<ColumnFamily<?, ?, ?>> family = keyspace.find(table.name());
        FamilyOptions stored = stating(
                table.options().applyTo(family.map(ColumnFamily::options).orElse(byToken())), SchemaText.table(table));
        if (!stored.properties().containsKey(TABLE_ID)) {
            stored = stored.property(
                    TABLE_ID, Long.toHexString(ThreadLocalRandom.current().nextLong()));
        }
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
            stored = stating(view.table().options().applyTo(byToken()), SchemaText.storedView(view));
            List<Column> key = view.base().primaryKey();
            for (int i = 0; i < key.size(); i++) {
                stored = stored.property(BASE_KEY + i, key.get(i).name());
            }
        } else {
            stored = stating(FamilyOptions.defaults(), SchemaText.index((Index) derived));
        }
        String baseId = keyspace.find(derived.base().name())
                .map(base -> property(base, TABLE_ID))
                .orElseThrow(() -> invalid("%s has been dropped", derived.base()));
        createOrAlter(
                derived.familyName(),
                stored.gcGrace(Duration.ZERO).property(BASE_ID, baseId).property(BUILT, Boolean.toString(built)));
    }

    /**
     * What Java code has made unreadable is left out, and so is a table whose index or view is, since a write would
     * leave that behind. Statements on other tables still run.
     */
    KeyspaceSchema load() {
        String name = keyspace.name();
        Map<String, ColumnFamily<?, ?, ?>> families = new TreeMap<>();
        keyspace.families().forEach(family -> families.put(family.name(), checkFormat(family)));
        var types = new Types(name, new TreeMap<>());
        KeyspaceOptions options = Optional.ofNullable(families.get(KEYSPACE_FAMILY))
                .flatMap(family -> ifReadable(() -> loadKeyspace(family, types)))
                .orElse(KeyspaceOptions.DEFAULT);
        var schema =
                new KeyspaceSchema(name, options, types, new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), families);
        Map<String, List<ColumnFamily<?, ?, ?>>> derivedByBase = families.values().stream()
                .filter(family -> property(family, BASE_ID) != null)
                .collect(Collectors.groupingBy(family -> requireNonNull(property(family, BASE_ID))));
        for (ColumnFamily<?, ?, ?> family : families.values()) {
            List<ColumnFamily<?, ?, ?>> derived = derivedByBase.getOrDefault(property(family, TABLE_ID), List.of());
            ifReadable(() -> loadTable(family, derived, schema))
                    .ifPresent(table -> schema.tables().put(table.name(), table));
        }
        return schema;
    }

    /** The indexes and views whose table is gone: Java code dropped it, or a crash cut a DROP TABLE short. */
    public static List<ColumnFamily<?, ?, ?>> orphans(KeyspaceSchema schema) {
        Set<@Nullable String> ids = new HashSet<>();
        schema.families().values().forEach(family -> ids.add(property(family, TABLE_ID)));
        return schema.families().values().stream()
                .filter(family -> property(family, BASE_ID) != null && !ids.contains(property(family, BASE_ID)))
                .toList();
    }

    private static KeyspaceOptions loadKeyspace(ColumnFamily<?, ?, ?> family, Types types) {
        for (String text : numbered(family, TYPE)) {
            CqlType type = types.define(parse(text, Definition.CreateType.class));
            types.userTypes().put(type.name(), type);
        }
        return KeyspaceOptions.DEFAULT.with(parse(property(family, STATEMENT), Definition.CreateKeyspace.class)
                .with()
                .options());
    }

    /** Adds the table's indexes and views to the schema: all, or none if it throws. */
    private static @Nullable Table loadTable(
            ColumnFamily<?, ?, ?> family, List<ColumnFamily<?, ?, ?>> derived, KeyspaceSchema schema) {
        String text = property(family, STATEMENT);
        if (text == null) {
            return derived.isEmpty() ? FamilyTypes.adopt(schema.name(), family) : null;
        } else if (property(family, TABLE_ID) == null) {
            return null;
        }
        Table table = Tables.define(parse(text, Definition.CreateTable.class), schema.types(), slotsOf(family));
        for (Derived each :
                derived.stream().map(stored -> loadDerived(stored, table)).toList()) {
            if (each instanceof View view) {
                schema.views().put(view.name(), view);
            } else {
                schema.indexes().put(each.name(), (Index) each);
            }
        }
        return table;
    }

    private static Derived loadDerived(ColumnFamily<?, ?, ?> family, Table base) {
        String text = property(family, STATEMENT);
        boolean built = Boolean.parseBoolean(property(family, BUILT));
        List<String> keyNames = numbered(family, BASE_KEY);
        return keyNames.isEmpty()
                ? Index.define(parse(text, Definition.CreateIndex.class), base, built)
                : new Views(base, keyNames).define(parse(text, Definition.CreateView.class), built);
    }

    private static <T> Optional<T> ifReadable(Supplier<@Nullable T> loading) {
        try {
            return Optional.ofNullable(loading.get());
        } catch (CqlException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private ColumnFamily<?, ?, ?> checkFormat(ColumnFamily<?, ?, ?> family) {
        String format = property(family, FORMAT);
        if (format != null && !format.equals(CURRENT_FORMAT)) {
            throw new UnsupportedFormatException(
                    "the family %s.%s has CQL's format %s, and this Varve reads only %s; use a newer one"
                            .formatted(keyspace.name(), family.name(), format, CURRENT_FORMAT));
        }
        return family;
    }

    private static FamilyOptions stating(FamilyOptions options, String statement) {
        return options.property(FORMAT, CURRENT_FORMAT).property(STATEMENT, readable(statement));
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

    private static @Nullable String property(ColumnFamily<?, ?, ?> family, String key) {
        return family.options().properties().get(key);
    }

    private static <T extends Definition> T parse(@Nullable String text, Class<T> kind) {
        Statement statement = Parser.parse(Objects.toString(text, "")).statement();
        require(kind.isInstance(statement), "%s does not create this family", statement);
        return kind.cast(statement);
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
