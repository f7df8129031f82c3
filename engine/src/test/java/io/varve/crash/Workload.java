package io.varve.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Durability;
import io.varve.Varve;
import io.varve.core.internal.system.Scheduler.Lane;
import io.varve.error.StorageException;
import io.varve.testkit.TestClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A random user of one open store, who notes in a timeline each commit and what the store promised of it. */
final class Workload {
    private static final List<Kind> DATA = List.of(Kind.PLAIN, Kind.VERSIONS, Kind.SUPER, Kind.FOLLOWED);
    static final int ROWS = 4;
    private static final int NAMES = 9;
    private static final int ACCOUNTS = 4;
    private static final int OPENING_BALANCE = 100;
    private static final int TICKS_PER_SECOND = 4;

    private final Varve db;
    private final Durability usual;
    private final Lanes lanes;
    private final TestClock clock;
    private final Timeline timeline;
    private final FeedReplay follower;
    private final Tally tally;
    private final Random random;
    private final Queue<Integer> acknowledgedAtTicks = new ArrayDeque<>();
    private final List<CompletableFuture<Void>> futures = new ArrayList<>();

    Workload(
            Varve db,
            Durability usual,
            Lanes lanes,
            TestClock clock,
            Timeline timeline,
            FeedReplay follower,
            Tally tally,
            Random random) {
        this.db = db;
        this.usual = usual;
        this.lanes = lanes;
        this.clock = clock;
        this.timeline = timeline;
        this.follower = follower;
        this.tally = tally;
        this.random = random;
    }

    static void requireBalancedBooks(Model shown) {
        List<Model.Cell> accounts = shown.cells(Kind.ACCOUNTS);
        int sum = accounts.stream().mapToInt(Workload::balance).sum();
        if (!accounts.isEmpty() && sum != ACCOUNTS * OPENING_BALANCE) {
            throw new AssertionError("the accounts add up to " + sum + ": " + accounts);
        }
    }

    void step() {
        int dice = random.nextInt(100);
        Kind kind = dice < 10 ? Kind.ACCOUNTS : DATA.get(random.nextInt(DATA.size()));
        if (!timeline.latest().has(kind)) {
            create(kind);
        } else if (dice < 10) {
            transfer();
        } else if (dice < 12 && kind.versions == 1) {
            writeSeries(kind);
        } else if (dice == 59 && kind == Kind.PLAIN) {
            replaceKeepingExpiry(kind);
        } else if (dice < 60) {
            write(kind, dice < 15);
        } else if (dice < 62 && kind == Kind.FOLLOWED) {
            writeAndFollow();
        } else if (dice < 69) {
            for (int tasks = 1 + random.nextInt(6); tasks > 0; tasks--) {
                lanes.simulated.runOne();
            }
        } else if (dice < 75) {
            tick(1 + random.nextInt(5));
        } else if (dice < 81) {
            clock.advance(Duration.ofMillis(random.nextInt(3000)));
        } else if (dice < 83) {
            db.sync();
            timeline.acknowledgeAllAsDurable();
        } else if (dice < 91) {
            kind.family(db).flush();
        } else if (dice < 95) {
            kind.family(db).compact();
        } else if (dice < 96) {
            db.awaitCompactions();
        } else {
            changeSchema(kind);
        }
    }

    /** Replaces rows of one family, so that a timestamp at or below any earlier one there would show. */
    void overwrite() {
        List<Kind> existing = DATA.stream().filter(timeline.latest()::has).toList();
        Kind kind = existing.isEmpty() ? Kind.PLAIN : existing.get(random.nextInt(existing.size()));
        if (existing.isEmpty()) {
            create(kind);
        }
        Edit edit = edit();
        for (int row = 0; row < ROWS; row++) {
            if (random.nextInt(4) > 0) {
                edit.deleteRow(kind, row);
            }
            edit.put(kind, row, random.nextInt(NAMES), value(0), 0);
        }
        commit(edit.model(), usual == Durability.SYNC, edit.batch::commit);
    }

    /** Has the store do all the work that may destroy expired data, and writes nothing. */
    void tidy() {
        tick(2 * TICKS_PER_SECOND);
        timeline.latest().families().keySet().stream()
                .sorted()
                .forEach(kind -> kind.family(db).compact());
    }

    void requireEveryFutureDone() {
        if (!futures.stream().allMatch(CompletableFuture::isDone)) {
            throw new AssertionError("the store has closed, and an asynchronous commit has no outcome");
        }
    }

    private void create(Kind kind) {
        commit(timeline.latest().create(kind), true, () -> kind.create(db));
    }

    private void changeSchema(Kind kind) {
        Model model = timeline.latest();
        int dice = random.nextInt(8);
        if (dice == 7 || (dice == 6 && kind == Kind.FOLLOWED)) {
            follower.forget();
        }
        switch (dice) {
            case 0, 1, 2 ->
                commit(model.alter(kind), true, () -> kind.family(db).alter(kind.options(model.revision(kind) + 1)));
            case 3, 4, 5 -> commit(model.delete(kind, cell -> true), true, kind.family(db)::truncate);
            case 6 -> commit(model.drop(kind::equals), true, kind.family(db)::drop);
            default -> commit(model.drop(DATA::contains), true, db.keyspace(kind.keyspace)::drop);
        }
    }

    private void replaceKeepingExpiry(Kind kind) {
        List<Model.Cell> cells = timeline.latest().liveAt(clock.millis()).cells(kind);
        if (!cells.isEmpty()) {
            Model.Cell old = cells.get(random.nextInt(cells.size()));
            var next = new Model.Cell(old.row(), old.name(), value(20), old.expiryMillis());
            commit(
                    timeline.latest().put(kind, next),
                    usual == Durability.SYNC,
                    () -> assertThat(kind.columns(db).compareAndSet(old.row(), old.name(), old.value(), next.value()))
                            .isTrue());
        }
    }

    /** What a feed has shown is durable. */
    private void writeAndFollow() {
        try (var changes = Kind.FOLLOWED.columns(db).changes().skipToEnd()) {
            Edit edit = edit();
            edit.put(Kind.FOLLOWED, 0, 0, value(0), 0);
            commit(edit.model(), false, edit.batch.durability(Durability.PERIODIC)::commit);
            assertThat(changes.poll(Duration.ZERO)).isPresent();
            timeline.acknowledgeAllAsDurable();
        }
    }

    /** A large one spills once or more, and is now and then abandoned. */
    private void write(Kind first, boolean large) {
        Edit edit = edit();
        for (int left = 1 + random.nextInt(8); left > 0; left--) {
            if (large && (left == 1 || random.nextInt(4) == 0)) {
                edit.put(first, random.nextInt(ROWS), random.nextInt(NAMES), value(0) + "x".repeat(4096), 0);
            }
            Kind other = DATA.get(random.nextInt(DATA.size()));
            addOperation(edit, random.nextBoolean() && edit.model().has(other) ? other : first);
        }
        if (large && random.nextInt(8) == 0) {
            edit.batch.clear();
            return;
        }
        Durability durability = usual;
        if (random.nextInt(6) == 0) {
            durability = random.nextBoolean() ? Durability.SYNC : Durability.PERIODIC;
            edit.batch.durability(durability);
        }
        if (random.nextInt(5) == 0) {
            commitAsync(edit, durability == Durability.SYNC);
        } else {
            commit(edit.model(), durability == Durability.SYNC, edit.batch::commit);
        }
        tally.largeBatches += large ? 1 : 0;
    }

    /** Flushes in which everything has one TTL, so that their runs are left apart, merged by window and expired. */
    private void writeSeries(Kind kind) {
        tally.series++;
        kind.family(db).flush();
        int row = random.nextInt(ROWS);
        for (int name = 0; name < 4; name++) {
            Edit edit = edit();
            edit.put(kind, row, name, value(600), 2000);
            commit(edit.model(), usual == Durability.SYNC, edit.batch::commit);
            kind.family(db).flush();
            clock.advance(Duration.ofMillis(400));
        }
    }

    private void addOperation(Edit edit, Kind kind) {
        int row = random.nextInt(ROWS);
        int name = random.nextInt(NAMES);
        switch (random.nextInt(17)) {
            case 0, 1 -> edit.delete(kind, row, name);
            case 2 -> edit.deleteSlice(kind, row, name, name + random.nextInt(4));
            case 3 -> edit.deleteRow(kind, row);
            case 4, 5 -> {
                if (random.nextInt(3) == 0) {
                    edit.putUntil(kind, row, name, value(20), clock.millis() + 1 + random.nextInt(3000));
                } else {
                    edit.put(kind, row, name, value(20), 1 + random.nextInt(3000));
                }
                // Once expired, a version holds a slot unseen. This witness tells whether its batch survived.
                edit.put(kind, ROWS, 0, value(0), 0);
            }
            case 6, 7, 8 -> { // A group, in the families without versions.
                Map<Integer, String> values = new TreeMap<>();
                for (int next = name / 3 * 3; next < Math.min(NAMES, name + 3); next++) {
                    values.put(next, random.nextBoolean() ? value(20) : Integer.toString(1000 + random.nextInt(9000)));
                }
                if (kind != Kind.SUPER && random.nextBoolean()) {
                    tally.groups++;
                    edit.putAll(kind, row, values);
                } else {
                    values.forEach((next, value) -> edit.put(kind, row, next, value, 0));
                }
            }
            case 9 -> {
                tally.rowRanges++;
                if (name == 0) {
                    edit.deleteAllRows(kind);
                } else { // It spares the witnesses, as it may spare what they stand for.
                    edit.deleteRows(kind, row, row + random.nextInt(ROWS - row));
                }
            }
            default -> edit.put(kind, row, name, value(random.nextInt(60) == 0 ? 3000 : 60), 0);
        }
    }

    private void transfer() {
        List<Model.Cell> accounts = timeline.latest().cells(Kind.ACCOUNTS);
        Edit edit = edit();
        if (accounts.isEmpty()) {
            for (int account = 0; account < ACCOUNTS; account++) {
                edit.put(Kind.ACCOUNTS, account, 0, Integer.toString(OPENING_BALANCE), 0);
            }
        } else {
            int from = random.nextInt(ACCOUNTS);
            int amount = 1 + random.nextInt(50);
            if (random.nextBoolean()) {
                transferInTransaction(accounts.get(from), accounts.get((from + 1) % ACCOUNTS), amount);
                return;
            }
            move(edit, accounts.get(from), -amount);
            move(edit, accounts.get((from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS), amount);
            if (random.nextInt(5) == 0) {
                if (edit.batch.ifAbsent(Kind.ACCOUNTS.columns(db), from, 0).tryCommit()) {
                    throw new AssertionError("a batch was committed against its condition");
                }
                return;
            }
        }
        commit(edit.model(), usual == Durability.SYNC, edit.batch::commit);
    }

    private void transferInTransaction(Model.Cell from, Model.Cell to, int amount) {
        Model after = timeline.latest()
                .put(
                        Kind.ACCOUNTS,
                        new Model.Cell(from.row(), 0, Integer.toString(balance(from) - amount), Model.NEVER))
                .put(Kind.ACCOUNTS, new Model.Cell(to.row(), 0, Integer.toString(balance(to) + amount), Model.NEVER));
        var accounts = Kind.ACCOUNTS.columns(db);
        boolean large = random.nextInt(4) == 0;
        commit(
                after,
                usual == Durability.SYNC,
                () -> db.transact(tx -> {
                    int taken = Integer.parseInt(tx.get(accounts, from.row(), 0).orElseThrow()) - amount;
                    tx.put(accounts, from.row(), 0, Integer.toString(taken));
                    if (large) { // It spills, and then reads through its files.
                        tx.put(accounts, from.row(), 1, "x".repeat(4096)).delete(accounts, from.row(), 1);
                    }
                    int given = Integer.parseInt(tx.read(accounts.row(to.row()))
                                    .first()
                                    .orElseThrow()
                                    .value())
                            + amount;
                    return tx.put(accounts, to.row(), 0, Integer.toString(given));
                }));
        tally.transactions++;
    }

    private void move(Edit edit, Model.Cell account, int amount) {
        edit.batch.ifEqual(Kind.ACCOUNTS.columns(db), account.row(), 0, account.value());
        edit.put(Kind.ACCOUNTS, account.row(), 0, Integer.toString(balance(account) + amount), 0);
    }

    /** What was acknowledged a second of ticks ago is durable, given that the log's lane ran and nothing failed. */
    private void tick(int ticks) {
        for (int i = 0; i < ticks; i++) {
            acknowledgedAtTicks.add(timeline.acknowledged());
            lanes.simulated.tick();
            lanes.drain(Lane.LOG);
            if (acknowledgedAtTicks.size() == TICKS_PER_SECOND) {
                timeline.acknowledge(acknowledgedAtTicks.remove(), db.metrics().backgroundFailures() == 0);
            }
        }
    }

    /** A {@link StorageException} says that nothing changed. Any other failure leaves the commit in doubt. */
    private void commit(Model after, boolean durable, Runnable call) {
        int commit = timeline.propose(after);
        try {
            call.run();
        } catch (StorageException e) {
            timeline.withdraw();
            throw e;
        }
        timeline.acknowledge(commit, durable);
    }

    private void commitAsync(Edit edit, boolean durable) {
        int commit = timeline.propose(edit.model());
        CompletableFuture<Void> done = edit.batch.commitAsync();
        futures.add(done.thenRun(() -> timeline.acknowledge(commit, durable)));
        try {
            done.getNow(null);
        } catch (CompletionException e) {
            if (e.getCause() instanceof StorageException) {
                timeline.withdraw();
            }
            throw (RuntimeException) e.getCause();
        }
    }

    private Edit edit() {
        return new Edit(db, timeline.latest(), clock.millis());
    }

    private String value(int maxPadding) {
        return Integer.toHexString(random.nextInt()) + " " + "x".repeat(random.nextInt(maxPadding + 1));
    }

    private static int balance(Model.Cell account) {
        return Integer.parseInt(account.value());
    }
}
