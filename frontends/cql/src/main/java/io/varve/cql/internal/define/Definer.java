package io.varve.cql.internal.define;

import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.ColumnFamily;
import io.varve.cql.AlreadyExistsException;
import io.varve.cql.SchemaChange;
import io.varve.cql.SchemaChange.Action;
import io.varve.cql.SchemaChange.Target;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.schema.Alterations;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceOptions;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.StoredSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.Tables;
import io.varve.cql.internal.schema.View;
import io.varve.cql.internal.schema.Views;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Definition.Noun;
import io.varve.cql.internal.syntax.QualifiedName;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.write.Derivations;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one statement that changes the schema. It checks everything first, and then makes one atomic change. */
final class Definer {
    private final Database database;
    private final Schema schema;
    private final @Nullable String current;

    private Definer(Database database, @Nullable String current) {
        this.database = database;
        this.current = current;
        schema = database.catalog().current();
    }

    /** Null if there was nothing to do, or the schema stays as it is. */
    static @Nullable SchemaChange run(Database database, @Nullable String current, Definition definition) {
        QualifiedName table = onlyTableOf(definition);
        if (table == null) {
            database.catalog().refresh();
        } else {
            database.catalog().refresh(Schema.keyspaceOf(table, current), table.name());
        }
        new Builds(database).dropOrphans();
        return new Definer(database, current).run(definition);
    }

    /** The table or view of a statement whose outcome depends on no other. */
    private static @Nullable QualifiedName onlyTableOf(Definition definition) {
        if (definition instanceof Definition.CreateTable create) {
            return create.name();
        } else if (definition instanceof Definition.Alter alter && alter.noun() != Noun.TYPE) {
            return alter.name();
        } else if (definition instanceof Definition.Drop drop
                && (drop.noun() == Noun.TABLE || drop.noun() == Noun.VIEW)) {
            return drop.name();
        }
        return definition instanceof Definition.Truncate truncate ? truncate.table() : null;
    }

    private @Nullable SchemaChange run(Definition definition) {
        if (definition instanceof Definition.CreateKeyspace create) {
            return createKeyspace(create);
        } else if (definition instanceof Definition.AlterKeyspace alter) {
            return isMissing(alter.name(), alter.lenient())
                    ? null
                    : alterKeyspace(
                            schema.keyspace(alter.name()).writable(),
                            alter.with().options());
        } else if (definition instanceof Definition.DropKeyspace drop) {
            return isMissing(drop.name(), drop.lenient())
                    ? null
                    : change(
                            Action.DROPPED,
                            Target.KEYSPACE,
                            schema.keyspace(drop.name()).writable(),
                            "",
                            stored -> stored.keyspace().drop());
        } else if (definition instanceof Definition.CreateTable create) {
            return createTable(keyspaceOf(create.name()), create);
        } else if (definition instanceof Definition.CreateType create) {
            return createType(keyspaceOf(create.name()), create);
        } else if (definition instanceof Definition.CreateIndex create) {
            return createIndex(keyspaceOf(create.table()), create);
        } else if (definition instanceof Definition.CreateView create) {
            return createView(keyspaceOf(create.name()), create);
        } else if (definition instanceof Definition.Alter alter) {
            return isMissing(alter.noun(), alter.name(), alter.lenient())
                    ? null
                    : alter(keyspaceOf(alter.name()), alter);
        } else if (definition instanceof Definition.Drop drop) {
            return isMissing(drop.noun(), drop.name(), drop.lenient()) ? null : drop(keyspaceOf(drop.name()), drop);
        } else if (definition instanceof Definition.Truncate truncate) {
            truncate(truncate.table());
        }
        return null;
    }

    private @Nullable SchemaChange createKeyspace(Definition.CreateKeyspace create) {
        Tables.checkName("keyspace", create.name());
        KeyspaceOptions options = KeyspaceOptions.DEFAULT.with(create.with().options());
        require(
                create.with().options().containsKey("replication"),
                "a keyspace needs a replication, such as {'class': 'SimpleStrategy', 'replication_factor': 1}");
        if (schema.keyspaces().containsKey(create.name())) {
            return exists(create.lenient(), create.name(), "");
        }
        require(
                create.name().length() <= Limits.KEYSPACE_CHARS,
                "as in Cassandra, the name of a keyspace has at most %s characters, unlike %s",
                Limits.KEYSPACE_CHARS,
                create.name());
        database.change(() -> {
            if (options.equals(KeyspaceOptions.DEFAULT)) {
                database.db().keyspace(create.name());
            } else { // The keyspace comes into being with the family that holds its options, in one atomic change.
                new StoredSchema(database.db().keyspaceOnDemand(create.name())).save(options, List.of());
            }
        });
        return new SchemaChange(Action.CREATED, Target.KEYSPACE, create.name(), "");
    }

    private SchemaChange alterKeyspace(KeyspaceSchema keyspace, Map<String, Object> changes) {
        KeyspaceOptions options = keyspace.options().with(changes);
        return change(
                Action.UPDATED,
                Target.KEYSPACE,
                keyspace,
                "",
                stored -> stored.save(options, keyspace.types().userTypes().values()));
    }

    private @Nullable SchemaChange createTable(KeyspaceSchema keyspace, Definition.CreateTable create) {
        String name = create.name().name();
        if (keyspace.families().containsKey(name)) {
            return exists(create.lenient(), keyspace.name(), name);
        }
        Table table = Tables.define(create, keyspace.types());
        requireUnusedId(table);
        return change(Action.CREATED, Target.TABLE, keyspace, name, stored -> stored.save(table));
    }

    private @Nullable SchemaChange createType(KeyspaceSchema keyspace, Definition.CreateType create) {
        Map<String, CqlType> types = keyspace.types().userTypes();
        if (types.containsKey(create.name().name())) {
            require(create.lenient(), "the type %s already exists; add IF NOT EXISTS to allow that", create.name());
            return null;
        }
        return saveTypes(
                Action.CREATED,
                keyspace,
                create.name().name(),
                Stream.concat(
                                types.values().stream(),
                                Stream.of(keyspace.types().define(create)))
                        .toList());
    }

    private @Nullable SchemaChange createIndex(KeyspaceSchema keyspace, Definition.CreateIndex create) {
        Table table = keyspace.table(create.table().name());
        if (create.name() != null && keyspace.indexes().containsKey(create.name())) {
            require(create.lenient(), "the index %s already exists; add IF NOT EXISTS to allow that", create.name());
            new Builds(database)
                    .finishCreating(requireNonNull(keyspace.indexes().get(create.name())));
            return null;
        }
        Index index = Index.define(create, table);
        for (Index other : keyspace.indexesOf(table)) {
            if (other.column().equals(index.column())
                    && other.part() == index.part()
                    && (other.sai() == null) == (index.sai() == null)) {
                require(
                        create.lenient() && Objects.equals(other.sai(), index.sai()),
                        "%s has such an index already: %s",
                        table,
                        other.name());
                new Builds(database).finishCreating(other);
                return null;
            }
        }
        String stem = (table.name() + "_" + index.column().name() + "_idx").replaceAll("\\W", "");
        String name = create.name() != null
                ? create.name()
                : IntStream.iterate(0, i -> i + 1)
                        .mapToObj(i -> i == 0 ? stem : stem + "_" + i)
                        .filter(each -> !keyspace.indexes().containsKey(each))
                        .findFirst()
                        .orElseThrow();
        Tables.checkName("index", name);
        new Builds(database).create(index.named(name));
        return new SchemaChange(Action.UPDATED, Target.TABLE, keyspace.name(), table.name());
    }

    private @Nullable SchemaChange createView(KeyspaceSchema keyspace, Definition.CreateView create) {
        QualifiedName from = create.select().table();
        require(
                from.keyspace() == null || from.keyspace().equals(keyspace.name()),
                "a view must be in the keyspace of its table");
        Table base = keyspace.table(from.name());
        String name = create.name().name();
        if (keyspace.families().containsKey(name)) {
            require(keyspace.views().containsKey(name), "%s is the name of a table", create.name());
            if (create.lenient()) {
                new Builds(database)
                        .finishCreating(requireNonNull(keyspace.views().get(name)));
            }
            return exists(create.lenient(), keyspace.name(), name);
        }
        Tables.checkName("view", name);
        View view = new Views(base, List.of()).define(create);
        requireUnusedId(view.table());
        var unused = Derivations.filterOf(database, keyspace, view, new Storage(keyspace, base));
        new Builds(database).create(view);
        return new SchemaChange(Action.CREATED, Target.TABLE, keyspace.name(), name);
    }

    private SchemaChange alter(KeyspaceSchema keyspace, Definition.Alter alter) {
        String name = alter.name().name();
        var alterations = new Alterations(
                keyspace, database.db()::nextTimestampMicros, database.db().clock());
        if (alter.noun() == Noun.TYPE) {
            return saveTypes(
                    Action.UPDATED,
                    keyspace,
                    name,
                    alterations.alter(
                            requireNonNull(keyspace.types().userTypes().get(name)), alter.alteration()));
        }
        Table altered = alterations.alter(keyspace.table(name), alter.alteration());
        View view = keyspace.views().get(name);
        SchemaChange change = change(
                Action.UPDATED,
                Target.TABLE,
                keyspace,
                name,
                view == null
                        ? stored -> saveAltered(stored, keyspace, altered)
                        : stored -> stored.save(view.with(altered)));
        if (view == null) {
            new Sweeps(database).attempt(keyspace.name(), name);
        }
        return change;
    }

    private SchemaChange drop(KeyspaceSchema keyspace, Definition.Drop drop) {
        String name = drop.name().name();
        if (drop.noun() == Noun.TYPE) {
            return dropType(
                    keyspace, requireNonNull(keyspace.types().userTypes().get(name)));
        } else if (drop.noun() == Noun.INDEX) {
            Index index = requireNonNull(keyspace.indexes().get(name));
            new Builds(database).drop(index);
            return new SchemaChange(
                    Action.UPDATED, Target.TABLE, keyspace.name(), index.base().name());
        } else if (drop.noun() == Noun.VIEW) {
            new Builds(database).drop(requireNonNull(keyspace.views().get(name)));
            return new SchemaChange(Action.DROPPED, Target.TABLE, keyspace.name(), name);
        }
        Table table = keyspace.table(name);
        require(
                keyspace.viewsOf(table).isEmpty(),
                "%s has the views %s; drop them first",
                table,
                Names.list(keyspace.viewsOf(table).stream().map(View::name).toList()));
        return change(
                Action.DROPPED,
                Target.TABLE,
                keyspace,
                name,
                stored -> keyspace.familiesOf(table).forEach(ColumnFamily::drop));
    }

    private SchemaChange dropType(KeyspaceSchema keyspace, CqlType type) {
        List<CqlType> rest = keyspace.types().userTypes().values().stream()
                .filter(other -> !other.equals(type))
                .toList();
        rest.forEach(other -> require(
                !Alterations.holds(other, type), "the type %s is used by the type %s", type.name(), other.name()));
        for (Table table : keyspace.tables().values()) {
            require(
                    table.columns().stream().noneMatch(column -> Alterations.holds(column.type(), type)),
                    "the type %s is used by %s",
                    type.name(),
                    table);
        }
        return saveTypes(Action.DROPPED, keyspace, type.name(), rest);
    }

    private void truncate(QualifiedName name) {
        KeyspaceSchema keyspace = keyspaceOf(name);
        Table table = keyspace.table(name.name());
        require(table.form() != Table.Form.VIEW, "%s is a view, which is truncated with its table", table);
        database.change(keyspace.name(), table.name(), () -> database.db().truncate(keyspace.familiesOf(table)));
        new Builds(database).recover(table); // A build that failed for lack of space or heap now has nothing to copy.
    }

    private void requireUnusedId(Table table) {
        if (table.options().given().containsKey("id")) {
            schema.keyspaces().values().stream()
                    .flatMap(KeyspaceSchema::tablesAndViews)
                    .filter(other -> other.id().equals(table.id()))
                    .findAny()
                    .ifPresent(other -> {
                        throw new AlreadyExistsException(other.keyspace(), other.name());
                    });
        }
    }

    private static void saveAltered(StoredSchema stored, KeyspaceSchema keyspace, Table altered) {
        stored.save(altered);
        for (Derived derived : keyspace.derivedOf(altered)) {
            if (derived instanceof Index index) {
                stored.compressLikeTable(index);
            }
        }
    }

    private SchemaChange saveTypes(Action action, KeyspaceSchema keyspace, String name, List<CqlType> types) {
        return change(action, Target.TYPE, keyspace, name, stored -> stored.save(keyspace.options(), types));
    }

    private SchemaChange change(
            Action action, Target target, KeyspaceSchema keyspace, String name, Consumer<StoredSchema> change) {
        Runnable storing = () -> change.accept(new StoredSchema(database.db().keyspace(keyspace.name())));
        if (target == Target.TABLE) {
            database.change(keyspace.name(), name, storing);
        } else {
            database.change(storing);
        }
        return new SchemaChange(action, target, keyspace.name(), name);
    }

    private boolean isMissing(String keyspace, boolean lenient) {
        return lenient && !schema.keyspaces().containsKey(keyspace);
    }

    /** Throws instead of returning true, unless that is allowed. */
    private boolean isMissing(Noun noun, QualifiedName qualified, boolean lenient) {
        if (isMissing(Schema.keyspaceOf(qualified, current), lenient)) {
            return true;
        }
        KeyspaceSchema keyspace = keyspaceOf(qualified);
        String name = qualified.name();
        require(
                noun != Noun.TABLE || !keyspace.views().containsKey(name),
                "%s is a view; say MATERIALIZED VIEW instead of TABLE",
                qualified);
        Set<String> known = switch (noun) {
            case TABLE -> keyspace.tables().keySet();
            case TYPE -> keyspace.types().userTypes().keySet();
            case INDEX -> keyspace.indexes().keySet();
            case VIEW -> keyspace.views().keySet();
        };
        require(
                lenient || known.contains(name),
                "there is no %s %s%s",
                noun.name().toLowerCase(Locale.ROOT),
                qualified,
                Refusals.suggestion(name, known));
        return !known.contains(name);
    }

    private KeyspaceSchema keyspaceOf(QualifiedName name) {
        return schema.keyspace(Schema.keyspaceOf(name, current)).writable();
    }

    private static @Nullable SchemaChange exists(boolean lenient, String keyspace, String table) {
        if (!lenient) {
            throw new AlreadyExistsException(keyspace, table);
        }
        return null;
    }
}
