package io.varve;

import io.varve.core.internal.system.Scheduler;
import io.varve.engine.internal.env.Sizes;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A store on a simulated disk, scheduler and clock. Background work runs only when a call waits for it. */
final class SimulatedStore implements AutoCloseable {
    static final Path ROOT = Path.of("/db");
    static final Duration PAST_GRACE = Duration.ofDays(11);

    final TestClock clock = new TestClock();
    final AtomicLong monotonicMillis = new AtomicLong(1_000_000);
    SimulatedDisk disk = new SimulatedDisk();
    SimulatedScheduler scheduler;
    Varve db;
    private final Sizes sizes;
    private final boolean systemClock;

    SimulatedStore() {
        this(Seams.NORMAL);
    }

    SimulatedStore(Sizes sizes) {
        this(sizes, false);
    }

    private SimulatedStore(Sizes sizes, boolean systemClock) {
        this.sizes = sizes;
        this.systemClock = systemClock;
        open(ROOT, Options.defaults());
    }

    /** Moving its clock is a step, which the store checks. Time goes by with {@link #pass}. */
    static SimulatedStore onSystemClock(Sizes sizes) {
        return new SimulatedStore(sizes, true);
    }

    void open(Path root, Options options) {
        scheduler = new SimulatedScheduler(1);
        db = Seams.open(
                root,
                systemClock ? Seams.withSystemClock(clock, monotonicMillis::get) : options.clock(clock),
                disk,
                scheduler,
                sizes);
    }

    void reopen() {
        db.close();
        open(ROOT, Options.defaults());
    }

    /** Leaves the disk as a killed process would, with no store open on it. */
    void kill() {
        SimulatedDisk left = disk.afterKill();
        db.close();
        disk = left;
    }

    /** Moves both clocks, with the ticks that would come meanwhile. */
    void pass(Duration time) {
        for (long left = time.toMillis(); left > 0; left -= Scheduler.TICK_MILLIS) {
            long millis = Math.min(left, Scheduler.TICK_MILLIS);
            clock.advance(Duration.ofMillis(millis));
            monotonicMillis.addAndGet(millis);
            idle(1);
        }
    }

    /** Lets time pass with no call to the store. */
    void idle(int ticks) {
        for (int i = 0; i < ticks; i++) {
            scheduler.tick();
            scheduler.runAll();
        }
    }

    List<Damage> verify() {
        return Seams.verify(ROOT, disk);
    }

    List<Damage> salvage(Path target) {
        return Seams.salvage(ROOT, target, disk);
    }

    ColumnFamily<String, Integer, String> family(String name) {
        return db.keyspace("app").family(name, Type.UTF8, Type.INT, Type.UTF8);
    }

    ColumnFamily<String, Integer, String> family(String name, FamilyOptions options) {
        return db.keyspace("app").family(name, Type.UTF8, Type.INT, Type.UTF8, options);
    }

    List<Path> files(String suffix) {
        return disk.files().stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    long sstableBytes() {
        return files(".sst").stream().mapToLong(disk::size).sum();
    }

    /** Adds cells of 100 bytes, named from 0 up. Under {@link Seams#TINY}, 50 make a large batch. */
    static Batch filled(Batch batch, ColumnFamily<String, Integer, String> family, String row, int cells) {
        for (int name = 0; name < cells; name++) {
            batch.put(family, row, name, "v".repeat(100));
        }
        return batch;
    }

    static <N, V> List<N> names(Query<?, N, V> query) {
        return query.list().stream().map(Column::name).toList();
    }

    static <N, V> List<V> values(Query<?, N, V> query) {
        return query.list().stream().map(Column::value).toList();
    }

    static <R, N, V> List<R> keys(Query<R, N, V> query) {
        return query.byRow().stream().map(RowSlice::key).toList();
    }

    @Override
    public void close() {
        db.close();
    }
}
