package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.ColumnFamily;
import io.varve.Compression;
import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.RowOrder;
import io.varve.Type;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Parser;
import io.varve.cql.internal.syntax.Statement;
import io.varve.cql.internal.type.CqlType;
import io.varve.error.UnsupportedFormatException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one keyspace's schema in the properties of its families. Each table, view and index has its CREATE statement
 * on its own family, so that one atomic change of the engine's schema creates, alters or drops it. The keyspace's
 * options and types are on a family that holds nothing else.
 *
 * <p>A stored statement was checked when it was given. Loading does not check it again, so that a stricter release
 * still reads what an earlier one accepted.
 *
 * <pre>
 * property         on             holds
 * cql.format       all            1; another value is refused as a newer format
 * cql              all            the CREATE statement
 * cql.type.N       cql:keyspace   each CREATE TYPE, in an order in which they can run
 * cql.id           a table        what tells it from an earlier table of its name
 * cql.slot.COLUMN  a table        the column's id and, if it was dropped, the timestamp and its type then
 * cql.swept        a table        present once the cells of its dropped columns are deleted
 * cql.base         index, view    its table's cql.id; without such a table it is dropped
 * cql.built        index, view    false until its CREATE is finished
 * cql.epochs       index, view    see BuildState
 * cql.key.N        a view         what its statement calls each column of the table's primary key
 * </pre>
 */
public record StoredSchema(Keyspace keyspace) {
    static final String KEYSPACE_FAMILY = "cql:keyspace";
    private static final String STATEMENT = "cql";
    private static final String FORMAT = "cql.format";
    private static final String CURRENT_FORMAT = "1";
    static final String TABLE_ID = "cql.id";
    static final String BASE_ID = "cql.base";
    private static final String TYPE = "cql.type.";
    private static final String SLOT = "cql.slot.";
    private static final String BASE_KEY = "cql.key.";
    private static final String BUILT = "cql.built";
    private static final String SWEPT = "cql.swept";

    public void save(KeyspaceOptions options, Collection<CqlType> types) {
        FamilyOptions stored = stating(FamilyOptions.defaults(), SchemaText.storedKeyspace(keyspace.name(), options));
        Map<String, String> properties = new HashMap<>(stored.properties());
        List<CqlType> ordered = SchemaText.inOrderOfCreation(types);
        for (int i = 0; i < ordered.size(); i++) {
            properties.put(TYPE + i, readable(SchemaText.type(ordered.get(i))));
        }
        createOrAlter(KEYSPACE_FAMILY, stored.properties(properties));
    }

    public void save(Table table) {
        Optional<ColumnFamily<?, ?, ?>> family = keyspace.find(table.name()).map(BuildState::asManager);
        FamilyOptions stored = stating(
                table.options().applyTo(family.map(ColumnFamily::options).orElse(byToken())),
                SchemaText.storedTable(table));
        Map<String, String> properties = new HashMap<>(stored.properties());
        properties.computeIfAbsent(
                TABLE_ID, key -> Long.toHexString(ThreadLocalRandom.current().nextLong()));
        table.slots().forEach((column, slot) -> {
            String earlier = properties.put(SLOT + column, slot.toString());
            if (slot.wasDropped() && !slot.toString().equals(earlier)) {
                properties.remove(SWEPT);
            }
        });
        stored = stored.properties(properties);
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

    /** As in Cassandra, an index is compressed like its table, while a view has an option of its own. */
    public void compressLikeTable(Index index) {
        Compression compression = compressionOf(index.base());
        keyspace.find(index.familyName())
                .filter(family -> family.options().compression() != compression)
                .ifPresent(family ->
                        BuildState.asManager(family).alter(family.options().compression(compression)));
    }

    /** A new one is stored as being filled, and one that exists keeps its {@link BuildState}. */
    public void save(Derived derived) {
        FamilyOptions stored;
        if (derived instanceof View view) {
            stored = stating(view.table().options().applyTo(byToken()), SchemaText.storedView(view));
            List<Column> key = view.base().primaryKey();
            for (int i = 0; i < key.size(); i++) {
                stored = stored.property(BASE_KEY + i, key.get(i).name());
            }
        } else {
            stored = stating(
                    FamilyOptions.defaults().compression(compressionOf(derived.base())),
                    SchemaText.index((Index) derived));
        }
        String baseId = keyspace.find(derived.base().name())
                .map(base -> property(base, TABLE_ID))
                .orElseThrow(() -> invalid("%s has been dropped", derived.base()));
        FamilyOptions whole = stored.property(BASE_ID, baseId).property(BUILT, Boolean.toString(derived.built()));
        createOrAlter(
                derived.familyName(),
                keyspace.find(derived.familyName())
                        .map(old -> BuildState.keeping(/* old= */ old.options(), /* options= */ whole))
                        .orElseGet(() -> BuildState.filling(whole)));
    }

    /** Takes the epochs that {@link BuildState#epochsNow} gave before the build read anything. */
    public static void markBuilt(ColumnFamily<?, ?, ?> family, String epochs) {
        family.alter(BuildState.filled(family.options(), epochs).property(BUILT, "true"));
    }

    /** Whether the family may still have live cells of columns that its table has dropped. */
    public static boolean needsSweep(Table table, ColumnFamily<?, ?, ?> family) {
        return property(family, SWEPT) == null
                && table.slots().values().stream().anyMatch(Slot::wasDropped);
    }

    public static void markSwept(ColumnFamily<?, ?, ?> family) {
        family.alter(family.options().property(SWEPT, "true"));
    }

    /** Adds the keyspace's types to the given ones, and returns its options. */
    static KeyspaceOptions loadKeyspace(ColumnFamily<?, ?, ?> family, Types types) {
        for (String text : numbered(family, TYPE)) {
            CqlType type = types.load(parse(text, Definition.CreateType.class));
            types.userTypes().put(type.name(), type);
        }
        return KeyspaceOptions.load(parse(property(family, STATEMENT), Definition.CreateKeyspace.class)
                .with()
                .options());
    }

    /** Null if the family holds something other than a table, or was made in Java with types that CQL lacks. */
    static @Nullable Table loadTable(ColumnFamily<?, ?, ?> family, Types types) {
        String text = property(family, STATEMENT);
        if (property(family, TABLE_ID) == null) {
            return text == null ? FamilyTypes.adopt(types.keyspace(), family) : null;
        }
        Table table = Tables.load(parse(text, Definition.CreateTable.class), types, slotsOf(family));
        return table.name().equals(family.name()) ? table : null;
    }

    static Derived loadDerived(ColumnFamily<?, ?, ?> family, Table base) {
        String text = property(family, STATEMENT);
        boolean built = Boolean.parseBoolean(property(family, BUILT));
        List<String> keyNames = numbered(family, BASE_KEY);
        return keyNames.isEmpty()
                ? Index.load(parse(text, Definition.CreateIndex.class), base, built)
                : new Views(base, keyNames).load(parse(text, Definition.CreateView.class), built);
    }

    static void checkFormat(ColumnFamily<?, ?, ?> family) {
        String format = property(family, FORMAT);
        if (format != null && !format.equals(CURRENT_FORMAT)) {
            throw new UnsupportedFormatException(
                    "the family %s has CQL's format %s, and this Varve reads only %s; use a newer one"
                            .formatted(family, format, CURRENT_FORMAT));
        }
    }

    private Compression compressionOf(Table table) {
        return keyspace.find(table.name())
                .map(family -> family.options().compression())
                .orElse(Compression.LZ4);
    }

    private static FamilyOptions stating(FamilyOptions options, String statement) {
        return options.property(FORMAT, CURRENT_FORMAT).property(STATEMENT, readable(statement));
    }

    private void createOrAlter(String name, FamilyOptions options) {
        keyspace.find(name)
                .ifPresentOrElse(
                        family -> BuildState.asManager(family).alter(options),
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
