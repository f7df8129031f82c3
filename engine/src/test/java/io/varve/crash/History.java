package io.varve.crash;

import io.varve.Backups;
import io.varve.Durability;
import io.varve.Options;
import io.varve.Seams;
import io.varve.Varve;
import io.varve.core.internal.system.Scheduler.Lane;
import io.varve.engine.internal.env.Sizes;
import io.varve.engine.internal.manifest.StoreDirectory;
import io.varve.engine.internal.manifest.StoredFamily;
import io.varve.error.CorruptFileException;
import io.varve.error.NotAStoreException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * One store on one simulated disk, through any number of restarts. A crash does not end a history: it forks one, on
 * the image that the crash would leave.
 */
final class History {
    static final Path ROOT = Path.of("/store");
    private static final Path CHECKPOINT = Path.of("/checkpoint");

    /** A log so short that its segments are recycled, and its cap forces flushes, within a few dozen commits. */
    private static final Sizes SHORT_LOG = new Sizes(68 << 10, 64 << 10, 4 << 10, 16 << 10, 128, 256, 512, 1024, 4096);

    final SimulatedDisk disk;
    private final TestClock clock = new TestClock();
    private final Random random;
    private final Sizes sizes;
    private final Tally tally;
    private final BackupHistory backups;
    private Consumer<DiskOperation> listener = operation -> {};
    private FeedReplay follower = new FeedReplay();
    private SystemClock systemClock = new SystemClock(clock, 0);
    /** Whether the store watches its clock for steps, as it does the system's. */
    private boolean watchesClock;

    private Timeline timeline;
    private Lanes lanes;
    private Varve db;
    private Workload workload;
    private boolean recovering;
    private boolean canLink = true;

    /** What the checkpoint may hold, or null if there is none. */
    private Timeline checkpointed;

    private boolean checkpointFinished;

    History(long seed, Tally tally) {
        this(new SimulatedDisk(), new Timeline(Model.EMPTY), seed % 4 == 3 ? Seams.TINY : SHORT_LOG, seed, tally);
        watchesClock = seed % 3 == 1;
    }

    private History(SimulatedDisk disk, Timeline timeline, Sizes sizes, long seed, Tally tally) {
        this.disk = disk;
        this.timeline = timeline;
        this.sizes = sizes;
        this.tally = tally;
        backups = new BackupHistory(disk);
        random = new Random(new Random(seed).nextLong());
        disk.setListener(this::before);
    }

    /** A history that goes on from a store of format 1. */
    static History from(Format1Image image, long seed, Tally tally) {
        var history = new History(image.disk(), new Timeline(image.model()), SHORT_LOG, seed, tally);
        history.clock.set(image.time());
        history.recovering = true;
        history.watchesClock = seed % 3 == 1;
        return history;
    }

    /** The listener hears of each disk operation before it happens. It may fork this history, or fail the operation. */
    void listen(Consumer<DiskOperation> newListener) {
        listener = newListener;
    }

    History afterKill(Random luck) {
        return fork(disk.afterKill(), timeline.afterKill(), false, luck);
    }

    History afterPowerCut(Random luck) {
        return fork(disk.afterPowerCut(luck), timeline.afterPowerCut(), true, luck);
    }

    Phase phase(DiskOperation operation) {
        Lane lane = lanes.running();
        return recovering && (db == null || lane == Lane.FLUSH) ? Phase.RECOVERY : Phase.of(operation, lane);
    }

    /** Opens the store and checks it. What it shows then must never be lost. */
    void open() {
        Durability durability = random.nextBoolean() ? Durability.SYNC : Durability.PERIODIC;
        lanes = new Lanes(random.nextLong());
        Options options =
                watchesClock ? systemClock.options() : Options.defaults().clock(clock);
        db = Seams.open(ROOT, options.durability(durability), disk, lanes, sizes);
        timeline = new Timeline(read());
        tally.resumedFeeds += follower.check(db, timeline.latest()) ? 1 : 0;
        tally.trace(timeline.latest().cells(Kind.PLAIN).hashCode());
        workload = new Workload(db, durability, lanes, clock, timeline, follower, tally, random);
    }

    /** Whether the store has yet to take its first write since a crash or an upgrade. */
    boolean isRecovering() {
        return recovering;
    }

    boolean isOpen() {
        return db != null;
    }

    void step() {
        switch (random.nextInt(60)) {
            case 0 -> checkpoint();
            case 1, 2 -> read();
            case 3 -> Model.requireRowsAsScanned(db, read().liveAt(clock.millis()));
            case 4 -> backups.addAndPrune(db, timeline, random);
            case 5 -> readBesideWriter();
            case 6 -> follower.catchUp(db);
            case 7 -> stepClock();
            default -> workload.step();
        }
    }

    /** Checks all that the store shows, and returns the state that it is in. */
    Model read() {
        Model shown = Model.of(db);
        Workload.requireBalancedBooks(shown);
        return timeline.match(shown, clock.millis());
    }

    /** Before the store is opened: a reader shows what a recovery may, and changes nothing. */
    void checkReadOnly() {
        if (disk.exists(ROOT.resolve("MANIFEST"))) {
            try (Varve reader = openReader(ROOT, () -> {})) {
                timeline.match(Model.of(reader), clock.millis());
            }
        }
    }

    /** Every backup that was finished and not pruned is there, and each that is there restores to its moment. */
    void checkBackups() {
        tally.backups += backups.check((restored, expected) -> {
            try (Varve copy = openReader(restored, () -> {})) {
                expected.match(Model.of(copy), clock.millis());
            }
        });
    }

    /** Checks that the store takes a write, and that the write wins. */
    void overwrite() {
        workload.overwrite();
        recovering = false;
        read();
    }

    void sync() {
        db.sync();
    }

    void compactAndCheckpoint() {
        for (Kind kind : timeline.latest().families().keySet()) {
            kind.family(db).compact();
        }
        checkpoint();
    }

    void awaitCompactions() {
        db.awaitCompactions();
    }

    void close() {
        tally.purges += db.metrics().purges();
        db.close();
        db = null;
        workload.requireEveryFutureDone();
        requireNothingOpen();
    }

    /** Unless the disk failed it, a store that has closed has made everything durable. */
    void closeDurably() {
        close();
        timeline.acknowledgeAllAsDurable();
    }

    void requireNothingOpen() {
        if (disk.openHandles() > 0) {
            throw new AssertionError(disk.openHandles() + " files, mappings or locks are left open");
        }
    }

    /** A finished checkpoint holds the commits before it. An unfinished one does too, or else does not open. */
    void checkCheckpoint() {
        if (checkpointed == null) {
            return;
        }
        Options options = Options.defaults().clock(clock).readOnly(true);
        try (Varve copy = Seams.open(CHECKPOINT, options, disk, new Lanes(0), sizes)) {
            checkpointed.match(Model.of(copy), clock.millis());
            tally.checkpoints++;
        } catch (NotAStoreException | CorruptFileException e) {
            if (checkpointFinished || disk.exists(CHECKPOINT.resolve("MANIFEST"))) {
                throw e;
            }
        }
    }

    /** Only salvage needs a family's own copy of its schema, and opening replaces a lost one, so this comes first. */
    void checkSchemaFiles() {
        var directory = new StoreDirectory(disk, ROOT);
        if (!disk.exists(directory.manifest())) {
            return;
        }
        for (StoredFamily family :
                directory.read(directory.manifest()).families().values()) {
            StoredFamily copy = directory.read(directory.schema(family.id())).family(family.id());
            if (revision(copy) < revision(family)) {
                throw new AssertionError(directory.schema(family.id()) + " is older than the manifest");
            }
        }
    }

    /** The workload goes on between the accesses to the disk that opening the reader makes. */
    private void readBesideWriter() {
        int acknowledged = timeline.acknowledged();
        var stepsLeft = new AtomicInteger(6);
        var fault = new AtomicReference<RuntimeException>();
        Runnable writer = () -> {
            if (random.nextInt(30) == 0 && fault.get() == null && stepsLeft.getAndDecrement() > 0) {
                try {
                    workload.step();
                } catch (RuntimeException e) { // It is the writer's, and must not reach the reader.
                    fault.set(e);
                }
            }
        };
        try (Varve reader = openReader(ROOT, writer)) {
            stepsLeft.set(0);
            timeline.matchFrom(acknowledged, Model.of(reader), clock.millis());
            tally.readers++;
        }
        if (fault.get() != null) {
            throw fault.get();
        }
    }

    /** Nothing may expire for good by a clock that is ahead for a moment, even if the store crashes meanwhile. */
    private void stepClock() {
        if (watchesClock) {
            tally.clockSteps++;
            systemClock.whileAhead(Duration.ofDays(2), workload::tidy);
            read();
        }
    }

    private Varve openReader(Path directory, Runnable writer) {
        Options options = Options.defaults().clock(clock).readOnly(true);
        return Seams.open(directory, options, disk.seenByReader(writer), new Lanes(0), sizes);
    }

    private void checkpoint() {
        if (disk.exists(CHECKPOINT)) {
            disk.remove(CHECKPOINT);
        }
        checkpointed = timeline.afterKill();
        checkpointFinished = false;
        canLink = random.nextBoolean();
        try {
            if (random.nextInt(4) == 0) {
                Backups.copy(db, CHECKPOINT);
            } else {
                db.checkpoint(CHECKPOINT);
            }
        } catch (StorageException e) {
            checkpointed = null;
            throw e;
        }
        checkpointFinished = true;
    }

    private History fork(SimulatedDisk image, Timeline survivors, boolean rebooted, Random luck) {
        var fork = new History(image, survivors, sizes, luck.nextLong(), tally);
        fork.clock.advance(Duration.between(fork.clock.instant(), clock.instant()));
        fork.systemClock = systemClock.afterCrash(fork.clock, rebooted);
        fork.watchesClock = watchesClock;
        fork.follower = follower.copy();
        fork.recovering = true;
        fork.backups.inherit(backups);
        fork.checkpointed = checkpointed;
        fork.checkpointFinished = checkpointFinished;
        return fork;
    }

    private void before(DiskOperation operation) {
        tally.trace(operation);
        listener.accept(operation);
        if (operation.verb() == Verb.LINK && !canLink) {
            throw new StorageException("cannot link " + operation.path() + ": Invalid cross-device link", null);
        }
    }

    private static int revision(StoredFamily family) {
        return family.schema().isFeed()
                ? 0
                : Integer.parseInt(family.schema().settings().properties().get(Kind.REVISION));
    }
}
