package io.varve;

import io.varve.core.internal.system.Disk;
import io.varve.core.internal.system.Scheduler;
import io.varve.engine.internal.env.SharedResources;
import io.varve.engine.internal.env.Sizes;
import io.varve.engine.internal.env.TimeSource;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.ReadView;
import io.varve.testkit.SimulatedScheduler;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.LongSupplier;

/** Opens stores on a disk, a scheduler and sizes of a test's choosing. */
public final class Seams {
    /** So small that a few dozen writes cut blocks, files and segments, and fill memtables. */
    public static final Sizes TINY = new Sizes(80 << 10, 64 << 10, 16 << 10, 12 << 10, 64, 256, 1024, 4096, 16 << 10);

    public static final Sizes NORMAL = Sizes.forBudget(16 << 20);

    private Seams() {}

    public static Resources resources(Disk disk, Scheduler scheduler, Sizes sizes) {
        return new Resources(new SharedResources(disk, scheduler, sizes));
    }

    /** The store closes the scheduler when it closes, or fails to open. */
    public static Varve open(Path directory, Options options, Disk disk, Scheduler scheduler, Sizes sizes) {
        try (Resources resources = resources(disk, scheduler, sizes)) {
            return Varve.open(directory, options.resources(resources));
        }
    }

    /** A clock that is checked for steps as the system's is. */
    public static Options withSystemClock(Clock wall, LongSupplier monotonicMillis) {
        Options options = Options.defaults();
        options.time = new TimeSource(wall, monotonicMillis);
        return options;
    }

    public static Family family(ColumnFamily<?, ?, ?> family) {
        return family.family();
    }

    /** How many of a family's runs compaction leaves apart to expire. */
    public static int runsLeftApart(ColumnFamily<?, ?, ?> family) {
        try (ReadView view = family.db.store().readViews().now(family.family())) {
            return family.db
                    .store()
                    .compactions()
                    .leftApart(family.family(), view.version())
                    .size();
        }
    }

    public static Backups backups(Path directory, Disk disk) {
        return new Backups(directory, disk);
    }

    public static List<Damage> verify(Path directory, Disk disk) {
        try (Resources resources = resources(disk, new SimulatedScheduler(1), TINY)) {
            return Varve.verify(directory, Options.defaults().resources(resources));
        }
    }

    public static List<Damage> salvage(Path directory, Path target, Disk disk) {
        try (Resources resources = resources(disk, new SimulatedScheduler(1), TINY)) {
            return Varve.salvage(directory, target, Options.defaults().resources(resources));
        }
    }
}
