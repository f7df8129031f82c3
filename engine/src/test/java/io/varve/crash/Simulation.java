package io.varve.crash;

import io.varve.testkit.DiskOperation;
import io.varve.testkit.DiskOperation.Verb;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * The crashes of one seed. Each is recovered from and checked on the spot, and that recovery may crash in its turn.
 *
 * <p>One seed in twenty crashes before every operation that changes the disk. The others run longer and crash before a
 * sample of them, which reaches more states for the time. One in ten begins on a store of format 1, and crashes before
 * every change up to the end of its first write.
 */
final class Simulation {
    /** A crash before one of these leaves what a crash before the next change does. */
    private static final Set<Verb> READS = EnumSet.of(Verb.INSPECT, Verb.LIST, Verb.MAP);

    private static final int MAX_DEPTH = 3;
    private static final int LAST_CHANCES = 8;

    private final long seed;
    private final Tally tally;
    private final Predicate<DiskOperation> skippedSyncs;

    /** Kept, because the store that crashed catches whatever its background work throws. */
    private AssertionError failure;

    Simulation(long seed, Tally tally) {
        this(seed, tally, sync -> false);
    }

    Simulation(long seed, Tally tally, Predicate<DiskOperation> skippedSyncs) {
        this.seed = seed;
        this.tally = tally;
        this.skippedSyncs = skippedSyncs;
    }

    void run() {
        boolean upgrades = seed % 10 == 2;
        History history = upgrades
                ? History.from(Format1Image.load(1 + (int) (seed / 10 % Format1Image.COUNT)), seed, tally)
                : new History(seed, tally);
        var luck = new Random(~seed);
        boolean everywhere = seed % 20 == 0;
        history.listen(crashes(
                history,
                luck,
                phase -> everywhere || history.isRecovering() ? 1 : history.isOpen() ? sampled(phase) : 0.25,
                0,
                false));
        long before = tally.crashes();
        attempt(upgrades ? "from a store of format 1" : "from an empty disk", () -> {
            history.open();
            if (upgrades) {
                history.overwrite();
                tally.inUpgrades += tally.crashes() - before;
            }
            work(history, luck, everywhere ? 40 : 100);
            history.closeDurably();
            crash(history, Phase.OTHER, "after closing", luck, 0, false);
        });
        tally.fromFormat1 += upgrades ? tally.crashes() - before : 0;
        if (failure != null) {
            throw new AssertionError(
                    "seed " + seed + " fails. Replay it with: bin/campaign --seed " + seed + " --seeds 1 --kills 0",
                    failure);
        }
    }

    /** Cuts the power under a history that someone else runs, and checks what is left. */
    void cutPower(History history, Random luck) {
        recover(history.afterPowerCut(luck), luck, 1, false);
        if (failure != null) {
            throw failure;
        }
    }

    /** A tiny table takes few operations beside those of its manifest, so each is likelier to be chosen. */
    private static double sampled(Phase phase) {
        return switch (phase) {
            case FLUSH -> 0.07;
            case COMPACTION -> 0.04;
            case MANIFEST -> 0.025;
            default -> 0.015;
        };
    }

    private Consumer<DiskOperation> crashes(
            History history, Random luck, ToDoubleFunction<Phase> chance, int depth, boolean killed) {
        Set<Path> skipped = new HashSet<>();
        history.disk.skipSyncs(sync -> {
            boolean skip = skippedSyncs.test(sync);
            if (skip && depth == 0) {
                skipped.add(sync.path());
            }
            return skip;
        });
        return operation -> {
            if (failure == null && depth < MAX_DEPTH && !READS.contains(operation.verb())) {
                Phase phase = history.phase(operation);
                int crashes = luck.nextDouble() < chance.applyAsDouble(phase) ? 1 : 0;
                // The next sync of a path makes up for one that was skipped, so this is the last chance to miss that.
                if (operation.isSync() && skipped.remove(operation.path())) {
                    crashes = LAST_CHANCES;
                }
                for (; crashes > 0 && failure == null; crashes--) {
                    crash(history, phase, "before " + operation, luck, depth, killed && phase == Phase.RECOVERY);
                }
            }
        };
    }

    private void crash(History history, Phase phase, String when, Random source, int depth, boolean afterKill) {
        var luck = new Random(source.nextLong()); // Whatever becomes of this crash, it does not disturb the next.
        tally.count(phase);
        if (luck.nextInt(4) == 0) {
            tally.count(phase);
            tally.kills++;
            attempt("after a kill " + when, () -> recover(history.afterKill(luck), luck, depth + 1, true));
        }
        tally.cutsAfterKills += afterKill ? 1 : 0;
        attempt("after a power cut " + when, () -> recover(history.afterPowerCut(luck), luck, depth + 1, false));
    }

    private void recover(History history, Random luck, int depth, boolean killed) {
        if (luck.nextInt(3) == 0) {
            history.checkCheckpoint();
        }
        switch (luck.nextInt(10)) {
            case 0 -> history.checkBackups();
            case 1 -> history.checkReadOnly();
            default -> {}
        }
        // After a kill much is still unsynced, so a power cut then has the most to take.
        double inRecovery = killed ? 0.02 : 0.003;
        history.listen(crashes(history, luck, phase -> phase == Phase.RECOVERY ? inRecovery : 0.001, depth, killed));
        history.checkSchemaFiles();
        history.open();
        history.overwrite();
        if (luck.nextInt(50) == 0) {
            tally.continued++;
            history.listen(crashes(history, luck, Simulation::sampled, depth, false));
            work(history, luck, 20);
        }
        history.closeDurably();
    }

    private void work(History history, Random luck, int steps) {
        for (int step = 0; step < steps && failure == null; step++) {
            if (luck.nextInt(50) == 0) {
                history.closeDurably();
                history.open();
            }
            history.step();
        }
        history.read();
    }

    private void attempt(String circumstance, Runnable check) {
        AssertionError before = failure;
        try {
            check.run();
        } catch (RuntimeException | AssertionError e) {
            failure = failure == null ? new AssertionError(e.toString(), e) : failure;
        }
        if (before == null && failure != null) {
            failure = new AssertionError(circumstance + ", " + failure.getMessage(), failure.getCause());
        }
    }
}
