package io.varve.cli.internal.family;

import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.RowOrder;
import io.varve.Type;
import io.varve.Varve;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Table;
import io.varve.cli.internal.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Creates what a schema declares and a store lacks, once it is sure that none of it conflicts. */
public final class Init {
    private Init() {}

    public static void run(StorageConf schema, Path directory, Console console) {
        Output out = console.out();
        List<List<String>> lines = new ArrayList<>();
        try (Varve db = Stores.noteIfNew(directory, console::note, () -> Varve.open(directory))) {
            schema.keyspaces().values().stream()
                    .flatMap(List::stream)
                    .forEach(family -> Stores.find(db, family.name()).ifPresent(stored -> checkSame(family, stored)));
            schema.keyspaces().forEach((name, families) -> {
                Keyspace keyspace = db.keyspace(name);
                families.forEach(family -> lines.add(createIfMissing(keyspace, family)));
            });
        }
        new Table(List.of("family", "kind", "names", "state")).print(lines::forEach, out);
        out.line("");
        out.line("Row keys are utf8 and values are bytes. Deletions are kept for "
                + Text.count(schema.options().gcGrace().toSeconds(), "second") + ".");
        out.line(
                schema.options().rowOrder() == RowOrder.TOKEN
                        ? "Rows are in the order of their Murmur3 tokens, because the Partitioner hashes keys."
                        : "Rows are in the order of their keys' bytes, because no Partitioner that hashes keys is named.");
        if (!schema.ignored().isEmpty()) {
            out.line("Ignored, as they mean nothing here: " + String.join(", ", schema.ignored()) + ".");
        }
    }

    private static List<String> createIfMissing(Keyspace keyspace, StorageConf.Family family) {
        String name = family.name().family();
        List<Type<?>> types = family.comparators();
        boolean exists = keyspace.find(name).isPresent();
        if (!exists && types.size() == 2) {
            keyspace.superFamily(name, Type.UTF8, types.get(0), types.get(1), Type.BYTES, family.options());
        } else if (!exists) {
            keyspace.family(name, Type.UTF8, types.get(0), Type.BYTES, family.options());
        }
        return List.of(family.name().toString(), kind(types), join(types), exists ? "exists" : "created");
    }

    private static void checkSame(StorageConf.Family family, ColumnFamily<?, ?, ?> stored) {
        List<Type<?>> storedNames = stored.isSuper() ? stored.nameType().parts() : List.of(stored.nameType());
        List<String> has = traits(stored.rowType(), storedNames, stored.valueType(), stored.options());
        List<String> wanted = traits(Type.UTF8, family.comparators(), Type.BYTES, family.options());
        for (int i = 0; i < has.size(); i++) {
            if (!has.get(i).equals(wanted.get(i))) {
                throw family.element()
                        .failure(stored + " exists with " + has.get(i) + ", but the file gives it " + wanted.get(i)
                                + ". Nothing was created.");
            }
        }
    }

    /** All that the file settles about a family, but for its comment. */
    private static List<String> traits(Type<?> rowKeys, List<Type<?>> names, Type<?> values, FamilyOptions options) {
        return List.of(
                kind(names) + " columns",
                "row keys of " + rowKeys,
                "names of " + join(names),
                "values of " + values,
                options.rowOrder() == RowOrder.TOKEN ? "rows by token" : "rows by key",
                "a grace period of " + Text.count(options.gcGrace().toSeconds(), "second"));
    }

    private static String kind(List<Type<?>> names) {
        return names.size() == 1 ? "standard" : "super";
    }

    private static String join(List<Type<?>> names) {
        return names.stream().map(Type::toString).collect(Collectors.joining(", then "));
    }
}
