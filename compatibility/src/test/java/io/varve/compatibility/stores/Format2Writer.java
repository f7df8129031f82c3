package io.varve.compatibility.stores;

import static io.varve.Type.BYTES;
import static io.varve.Type.DOUBLE;
import static io.varve.Type.INT;
import static io.varve.Type.LONG;
import static io.varve.Type.UTF8;
import static io.varve.compatibility.stores.Format1Types.noise;

import io.varve.Backups;
import io.varve.Batch;
import io.varve.Compression;
import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.Options;
import io.varve.Resources;
import io.varve.Seams;
import io.varve.Slice;
import io.varve.Varve;
import io.varve.compatibility.Folders;
import io.varve.core.internal.system.LocalDisk;
import io.varve.cql.Cql;
import io.varve.cql.Session;
import io.varve.engine.internal.env.Sizes;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The program that wrote {@code stores/format-2}, apart from its graph. It is the model for the next format's. */
final class Format2Writer {
    /** A batch of over 15 KiB is a large one. */
    private static final Sizes SIZES =
            new Sizes(64 << 20, 32 << 20, 1 << 20, 1 << 20, 2048, 1 << 20, 16 << 10, 16 << 10, 32 << 20);

    private final TestClock clock;
    private final Varve db;
    private final Session session;
    private final Keyspace files;

    private Format2Writer(TestClock clock, Cql cql) {
        this.clock = clock;
        db = cql.store();
        session = cql.session();
        files = db.keyspace("files");
    }

    static void write(Path scratch, Path target) throws IOException {
        if (Files.exists(target.resolve("engine"))) {
            throw new FileAlreadyExistsException(target.toString(), null, "a recorded store is never written again");
        }
        Format1Writer.write(scratch.resolve("engine"), target.resolve("engine"));
        upgrade(scratch.resolve("upgraded"), target.resolve("upgraded"));

        var clock = new TestClock();
        Options options = Options.defaults().clock(clock);
        Path features = scratch.resolve("features");
        salvage(scratch.resolve("damaged"), features, options);
        try (Resources resources = Seams.resources(new LocalDisk(), new SimulatedScheduler(1), SIZES);
                Cql cql = Cql.open(features, options.resources(resources))) {
            var writer = new Format2Writer(clock, cql);
            writer.fill();
            writer.backUp(Backups.in(target.resolve("backups")));
            Folders.copy(features, target.resolve("features"));
        }
    }

    /** Leaves SSTables of format 1 under a manifest of format 2, as most users will have for a long time. */
    private static void upgrade(Path scratch, Path target) throws IOException {
        var clock = new TestClock();
        clock.advance(Duration.ofMinutes(30));
        Folders.copy(Path.of("stores", "format-1", "engine"), scratch);
        try (Resources resources = Seams.resources(new LocalDisk(), new SimulatedScheduler(1), SIZES);
                Cql cql = Cql.open(scratch, Options.defaults().clock(clock).resources(resources))) {
            cql.store().sync();
            Folders.copy(scratch, target);
        }
    }

    /** A salvage that loses cells leaves a mark in the manifest. */
    private static void salvage(Path damaged, Path target, Options options) throws IOException {
        try (Varve db = Seams.open(damaged, options, new LocalDisk(), new SimulatedScheduler(1), SIZES)) {
            var family = db.keyspace("files").family("salvaged", INT, INT, UTF8);
            family.put(1, 0, "lost");
            family.flush();
            family.put(2, 0, "saved");
            family.flush();
        }
        Files.delete(Folders.files(damaged, ".sst").get(0));
        Varve.salvage(damaged, target);
    }

    private void fill() {
        writeRecords(db.keyspace("logged"), false);
        writeRecords(db.keyspace("flushed"), true);
        writePackedBlocks();
        writeTables();
        writeFeed();
        writeLargeBatch();

        var reclaimed = files.family("reclaimed", INT, INT, UTF8);
        reclaimed.put(1, 1, "brief", Duration.ofMinutes(1));
        reclaimed.put(1, 2, "kept");
        clock.advance(Duration.ofMinutes(10));
        reclaimed.compact();
    }

    private void writeRecords(Keyspace keyspace, boolean flush) {
        var records = keyspace.family("records", UTF8, UTF8, UTF8);
        Batch rows = db.batch().timestampMicros(10);
        for (String row : List.of("a", "b", "c", "d", "e", "f")) {
            rows.putAll(records, row, Map.of("city", "city " + row, "name", "name " + row));
        }
        rows.commit();
        if (flush) {
            records.flush();
        }
        db.batch()
                .timestampMicros(20)
                .deleteRows(records, Slice.before("b"))
                .deleteRows(records, Slice.between("c", "d"))
                .deleteRows(records, Slice.after("e"))
                .timestampMicros(30)
                .putUntil(records, "c", "name", "back", Instant.parse("2026-03-01T00:00:00Z"))
                .commit();
        if (flush) {
            records.flush();
        }
    }

    /** Blocks keep numbers in columns, a long key once, and the times of cells that expire as differences. */
    private void writePackedBlocks() {
        FamilyOptions series =
                FamilyOptions.defaults().defaultTtl(Duration.ofDays(1)).compactionWindow(Duration.ofHours(3));
        var longs = files.family("longs", INT, UTF8, LONG, series);
        var doubles = files.family("doubles", INT, UTF8, DOUBLE);
        var longKey = files.family("long key", UTF8, INT, INT);
        var zstd = files.family("zstd", INT, INT, UTF8, FamilyOptions.defaults().compression(Compression.ZSTD));
        for (int i = 0; i < Format2Contents.ROWS; i++) {
            longs.putAll(i, Format2Contents.longs(i));
            doubles.putAll(i, Format2Contents.doubles(i));
            longKey.put(Format2Contents.LONG_KEY, i, i);
            zstd.put(0, i, "compressible " + i);
        }
        List.of(longs, doubles, longKey, zstd).forEach(family -> family.flush());
    }

    private void writeTables() {
        String script = Folders.read(Path.of("stores", "format-2", "tables.cql"));
        List.of(script.split(";\n")).forEach(session::execute);
        for (int i = 0; i < Format2Contents.ROWS; i++) {
            session.execute("INSERT INTO readings (station, at, level) VALUES (1, %d, %d.5)".formatted(i * 60_000L, i));
        }
        db.keyspace("docs").find("readings").orElseThrow().flush();

        for (String query : Format2Contents.PAGED) {
            var firstPage = session.prepare(query).bind().pageSize(1).execute();
            save(query, firstPage.pagingState().orElseThrow());
        }
    }

    private void writeFeed() {
        var followed = files.family(
                "followed", INT, INT, UTF8, FamilyOptions.defaults().versions(2).keepChanges(Duration.ofDays(7)));
        followed.put(0, 0, "first");
        followed.truncate();
        db.batch()
                .timestampMicros(10)
                .put(followed, 1, 1, "read")
                .put(followed, 1, 2, "next", Duration.ofDays(1))
                .commit();
        followed.put(2, 0, Format2Contents.LONG_VALUE);
        db.batch()
                .delete(followed, 3, 1)
                .deleteVersion(followed, 1, 1, 10)
                .deleteSlice(followed, 3, Slice.between(2, 4))
                .deleteRow(followed, 4)
                .deleteRows(followed, Slice.from(5))
                .commit();

        try (var changes = followed.changes()) {
            while (!"read".equals(changes.poll(Duration.ZERO).orElseThrow().value())) {}
            save("feed", changes.position());
        }
    }

    /** Its files are written before it has a timestamp, which the manifest then keeps for them. */
    private void writeLargeBatch() {
        var bulk = files.family("bulk", INT, INT, UTF8);
        bulk.put(-1, 0, "deleted");
        Batch batch = db.batch().deleteRow(bulk, -1).ttl(Duration.ofDays(1));
        for (int i = 0; i < Format2Contents.BULK_CELLS; i++) {
            batch.put(bulk, i, 0, noise(i));
        }
        clock.advance(Duration.ofMinutes(5));
        batch.commit();
    }

    private void backUp(Backups backups) {
        var stage = files.keyValues("stage", UTF8, UTF8);
        for (String name : List.of("first backup", "second backup")) {
            stage.put("stage", name);
            backups.create(db);
        }
        stage.put("stage", "live");
        db.sync();
    }

    /** Programs keep positions and paging states, so they are stored data as well. */
    private void save(String name, byte[] position) {
        files.keyValues("saved", UTF8, BYTES).put(name, position);
    }
}
