package io.varve.engine.internal.store;

import io.varve.compaction.internal.RunEdit;
import io.varve.engine.internal.manifest.Manifest;
import io.varve.engine.internal.manifest.StoredFamily;
import io.varve.engine.internal.manifest.StoredFamily.StoredFile;
import io.varve.engine.internal.manifest.StoredFamily.StoredRun;
import io.varve.error.CorruptFileException;
import io.varve.sstable.internal.Piece;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.Table;
import io.varve.sstable.internal.TableFolder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The open families, and the changes to their runs: each goes into the manifest first, and then into a view. */
public final class Catalog {
    private final Context context;
    private final Ledger ledger;
    private final View.Census census;
    private final List<Family> families = new CopyOnWriteArrayList<>();
    private final Map<List<String>, Family> byName = new ConcurrentHashMap<>();
    /** Guarded by the commit lock. */
    private final Int2ObjectHashMap<Family> byId = new Int2ObjectHashMap<>();

    /** The files written from a frozen memtable. Their first references belong to whoever holds this. */
    record Flushed(Family family, WriteBuffer buffer, List<Table> tables) {}

    Catalog(Context context, Ledger ledger) {
        this.context = context;
        this.ledger = ledger;
        census = new View.Census(context.scheduler()::signal);
    }

    /** In order of creation. */
    public List<Family> families() {
        return families;
    }

    public List<String> keyspaces() {
        return List.copyOf(ledger.current().keyspaces());
    }

    public @Nullable Family find(String keyspace, String name) {
        return byName.get(List.of(keyspace, name));
    }

    @Nullable
    Family find(int id) {
        return byId.get(id);
    }

    /** Opens a file that a manifest names, making sure that it is the one that was written. */
    public static Table open(TableFolder folder, StoredFile file) {
        Table table = folder.open(file.id());
        if (table.sizeBytes() != file.sizeBytes()) {
            table.release();
            throw new CorruptFileException(
                    table.file(), "it has " + table.sizeBytes() + " bytes, and the manifest says " + file.sizeBytes());
        }
        return table;
    }

    Family open(StoredFamily stored) {
        TableFolder folder = context.directory()
                .tables(
                        stored.id(),
                        ledger::newFileId,
                        context.pool().cache(),
                        context.sizes().blockBytes());
        List<Table> opened = new ArrayList<>();
        try {
            List<Run> runs = new ArrayList<>();
            for (StoredRun run : stored.runs()) {
                List<Piece> pieces = new ArrayList<>();
                for (StoredFile file : run.files()) {
                    Table table = open(folder, file);
                    opened.add(table);
                    pieces.add(new Piece(table, file.from()));
                }
                runs.add(new Run(run.id(), pieces));
            }
            var family = new Family(stored.id(), stored.schema(), folder, runs, context, census);
            families.add(family);
            byId.put(family.id(), family);
            byName.put(nameOf(family), family);
            return family;
        } finally {
            opened.forEach(Table::release);
        }
    }

    void close(Family family) {
        families.remove(family);
        byId.remove(family.id());
        byName.remove(nameOf(family));
        family.close();
    }

    /** Closes every family, and waits for the readers that are still inside one. */
    void closeAll() {
        families.forEach(Family::close);
        context.scheduler().awaitUninterruptibly(census::isEmpty);
    }

    /** Commits flushes, each family's oldest first, in one manifest update. */
    void commitFlushes(List<Flushed> round, Consumer<Manifest> also) {
        commit(tablesOf(round), () -> {
            // A family may have been truncated or dropped while its memtable was being written.
            List<Flushed> valid = round.stream().filter(Catalog::isStillWanted).toList();
            List<Table> adopted = tablesOf(valid);
            Map<Family, List<Run>> newRuns = new LinkedHashMap<>();
            for (Flushed flushed : valid) {
                List<Run> runs = newRuns.computeIfAbsent(flushed.family(), Catalog::copyOfRuns);
                if (!flushed.tables().isEmpty()) {
                    runs.add(Run.of(ledger.newFileId(), flushed.tables()));
                }
            }
            ledger.update(
                    manifest -> {
                        for (Flushed flushed : valid) {
                            List<Run> runs = newRuns.getOrDefault(flushed.family(), List.of());
                            manifest.put(manifest.family(flushed.family().id())
                                    .with(flushed.buffer().lastSequence(), runs));
                        }
                        also.accept(manifest);
                    },
                    () -> newRuns.forEach((family, runs) -> family.install(runs, buffersOf(family, valid))));
            return adopted;
        });
    }

    void commitCompaction(Family family, RunEdit edit) {
        commit(edit.created(), () -> {
            List<Run> runs = copyOfRuns(family);
            if (family.isDropped() || !runs.stream().map(Run::id).toList().containsAll(edit.removed())) {
                return List.of();
            }
            Set<Table> unused = new HashSet<>(family.unpinnedView().tables().toList());
            runs.removeIf(run -> edit.removed().contains(run.id()));
            runs.addAll(edit.added());
            runs.stream().flatMap(Run::tables).forEach(unused::remove);
            ledger.update(
                    manifest -> {
                        StoredFamily stored = manifest.family(family.id());
                        manifest.put(stored.with(stored.flushedSequence(), runs));
                    },
                    () -> {
                        unused.forEach(Table::markObsolete);
                        family.install(runs, List.of());
                    });
            return edit.created();
        });
    }

    /** Runs a change that returns which of the new files it adopted, and disposes of the others. */
    private void commit(List<Table> created, Supplier<List<Table>> change) {
        List<Table> adopted = List.of();
        try {
            synchronized (ledger) {
                adopted = change.get();
            }
        } finally {
            for (Table table : created) {
                // In a store that has turned read-only, the manifest on the disk may name it after all.
                if (!adopted.contains(table) && !context.health().isReadOnly()) {
                    table.markObsolete();
                }
                table.release();
            }
        }
    }

    private static boolean isStillWanted(Flushed flushed) {
        return !flushed.family().isDropped()
                && flushed.family().unpinnedView().buffers().contains(flushed.buffer());
    }

    private static List<Table> tablesOf(List<Flushed> round) {
        return round.stream().flatMap(flushed -> flushed.tables().stream()).toList();
    }

    private static List<WriteBuffer> buffersOf(Family family, List<Flushed> round) {
        return round.stream()
                .filter(flushed -> flushed.family() == family)
                .map(Flushed::buffer)
                .toList();
    }

    private static List<Run> copyOfRuns(Family family) {
        return new ArrayList<>(family.unpinnedView().runs());
    }

    private static List<String> nameOf(Family family) {
        return List.of(family.schema().keyspace(), family.schema().name());
    }
}
