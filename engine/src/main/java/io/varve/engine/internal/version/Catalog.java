package io.varve.engine.internal.version;

import io.varve.engine.internal.env.Context;
import io.varve.engine.internal.manifest.StoredFamily;
import io.varve.engine.internal.manifest.StoredFamily.StoredFile;
import io.varve.engine.internal.manifest.StoredFamily.StoredRun;
import io.varve.error.SchemaException;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.RunFile;
import io.varve.sstable.internal.SSTable;
import io.varve.sstable.internal.TableFolder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open families, by name and by id. Only {@link VersionSet} changes it, and readers take no lock. */
public final class Catalog {
    private final Context context;
    private final LongSupplier fileIds;
    private final Set<String> keyspaces = new ConcurrentSkipListSet<>();
    private final List<Family> families = new CopyOnWriteArrayList<>();
    private final Map<List<String>, Family> byName = new ConcurrentHashMap<>();
    private volatile FamiliesById byId = new FamiliesById(List.of());

    private volatile int nextFamilyId;
    /** Includes the folders of dropped families that are still being read. */
    private final AtomicInteger foldersInUse = new AtomicInteger();

    Catalog(Context context, LongSupplier fileIds) {
        this.context = context;
        this.fileIds = fileIds;
    }

    /** In order of creation, with the hidden families of feeds. */
    public List<Family> families() {
        return families;
    }

    /** Sorted. */
    public Set<String> keyspaces() {
        return keyspaces;
    }

    public @Nullable Family find(String keyspace, String name) {
        return byName.get(List.of(keyspace, name));
    }

    public @Nullable Family find(int id) {
        return byId.get(id);
    }

    /** The family that a batch names. */
    public Family get(int id) {
        Family family = find(id);
        if (family == null) {
            throw new SchemaException("the batch writes to a family that has been dropped");
        }
        return family;
    }

    /** Every open family's id is lower. */
    int nextFamilyId() {
        return nextFamilyId;
    }

    /** Opens families with their files. If one fails, those before it are left for {@link #closeAll}. */
    void open(Collection<StoredFamily> stored) {
        List<Family> opened = new ArrayList<>();
        try {
            stored.forEach(family -> opened.add(open(family)));
        } finally {
            byId = new FamiliesById(
                    Stream.concat(families.stream(), opened.stream()).toList());
            families.addAll(opened);
            for (Family family : opened) {
                nextFamilyId = Math.max(nextFamilyId, family.id() + 1);
                keyspaces.add(family.schema().keyspace());
                if (!family.schema().isFeed()) {
                    byName.put(nameOf(family), family);
                }
            }
            opened.forEach(family -> linkToOwner(family, family));
        }
    }

    void remove(Set<Family> dropped) {
        for (Family family : dropped) {
            byName.remove(nameOf(family), family);
            linkToOwner(family, null);
        }
        byId = new FamiliesById(
                families.stream().filter(family -> !dropped.contains(family)).toList());
        families.removeAll(dropped);
    }

    /** Closes every family, and waits for the readers that are still inside one. */
    void closeAll() {
        families.forEach(family -> family.close().release());
        context.scheduler().awaitUninterruptibly(() -> foldersInUse.get() == 0);
    }

    private Family open(StoredFamily stored) {
        stored.schema().requireLibraries();
        TableFolder tables = context.directory()
                .tables(
                        stored.id(),
                        fileIds,
                        context.shared().cache(),
                        context.sizes().blockBytes())
                .sharing(context.shared().zstdDecoders());
        var folder = new FamilyFolder(context, stored.id(), tables, this::folderFreed);
        foldersInUse.incrementAndGet();
        List<SSTable> opened = new ArrayList<>();
        try {
            List<Run> runs = new ArrayList<>();
            for (StoredRun run : stored.runs()) {
                List<RunFile> files = new ArrayList<>();
                for (StoredFile file : run.files()) {
                    SSTable table = tables.open(file.tableId());
                    opened.add(table);
                    file.check(table);
                    files.add(new RunFile(table, file.from()));
                }
                runs.add(new Run(run.id(), files));
            }
            return new Family(stored, folder, runs, context);
        } finally { // The family's first version holds references of its own.
            opened.forEach(SSTable::release);
            folder.release();
        }
    }

    /** A feed's family has the name of the one that it follows. */
    private void linkToOwner(Family feed, @Nullable Family link) {
        Family owner = feed.schema().isFeed() ? byName.get(nameOf(feed)) : null;
        if (owner != null && (link == null || owner.schema().settings().keepsChanges())) {
            owner.setFeedFamily(link);
        }
    }

    private void folderFreed() {
        if (foldersInUse.decrementAndGet() == 0) {
            context.scheduler().signal();
        }
    }

    private static List<String> nameOf(Family family) {
        return List.of(family.schema().keyspace(), family.schema().name());
    }
}
