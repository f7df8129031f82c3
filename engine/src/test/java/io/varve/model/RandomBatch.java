package io.varve.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Batch;
import io.varve.Durability;
import io.varve.Slice;
import io.varve.error.ConflictException;
import io.varve.model.FamilyModel.Cell;
import io.varve.model.Write.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Builds one random batch, commits it to the store and the model, and compares the rows that it wrote. */
final class RandomBatch {
    private record Change(Shape shape, int row, int column, Write write) {}

    private record Place(Shape shape, int row) {}

    private final Rig rig;
    private final Random random;
    private final List<Readers.Frozen> snapshots;
    private final Batch batch;
    private final List<Change> changes = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();
    /** Null until the batch is given a timestamp, and its own TTL. */
    private Long explicitRank;

    private Long ttlMillis;
    private boolean conditional;
    private boolean holds = true;

    RandomBatch(Rig rig, Random random, List<Readers.Frozen> snapshots) {
        this.rig = rig;
        this.random = random;
        this.snapshots = snapshots;
        batch = rig.db.batch();
    }

    /** Explicit timestamps lie near {@code epoch}, so that they collide, and yet newer writes tend to win. */
    void run(long epoch) {
        rig.trace.add("batch");
        boolean explicit = random.nextBoolean();
        int operations = random.nextInt(4) == 0 ? 1 + random.nextInt(16) : 1 + random.nextInt(3);
        for (int i = 0; i < operations; i++) {
            if (explicit || explicitRank != null || random.nextInt(20) == 0) {
                stamp(randomTimestamp(epoch));
            }
            if (random.nextInt(8) == 0) {
                ttlMillis = (long) random.nextInt(30);
                batch.ttl(Duration.ofMillis(ttlMillis));
            }
            Place place = nextPlace();
            operate(place, randomLens(place), epoch);
        }
        if (random.nextInt(6) == 0) {
            tie(nextPlace());
        }
        while (random.nextInt(6) == 0) {
            Place place = nextPlace();
            require(place, randomLens(place));
        }
        commit();
    }

    /** Most operations return to a row that the batch has touched. Half of the rows see few assigned timestamps. */
    private Place nextPlace() {
        if (places.isEmpty() || random.nextInt(3) == 0) {
            int half = (explicitRank == null) == (random.nextInt(10) > 0) ? 1 : 0;
            int row = 2 * Math.min(random.nextInt(Shape.ROWS / 2), random.nextInt(Shape.ROWS)) + half;
            places.add(new Place(rig.anyShape(random), row));
            return places.get(places.size() - 1);
        }
        return Rig.pick(random, places);
    }

    private Lens<?> randomLens(Place place) {
        return Rig.pick(random, rig.handles.get(place.shape).lenses());
    }

    private long randomTimestamp(long epoch) {
        return switch (random.nextInt(100)) {
            case 0 -> Long.MIN_VALUE + 1;
            case 1 -> random.nextInt(4) == 0 ? Long.MAX_VALUE : Stamps.FUTURE;
            case 2, 3, 4, 5, 6, 7 -> epoch - random.nextInt(20);
            default -> epoch + random.nextInt(5);
        };
    }

    private void stamp(long rank) {
        explicitRank = rank;
        batch.timestampMicros(rig.stamps.micros(rank));
    }

    private <N> void operate(Place place, Lens<N> lens, long epoch) {
        int unit = random.nextInt(lens.units());
        int kind = random.nextInt(24);
        if (kind == 0) {
            batch.deleteRow(lens.rows(), place.row);
            record(place, lens, Span.ALL, Write.deletion(Kind.COVER, rank(null), rig.nowMillis));
        } else if (kind <= 2) {
            Span span = lens.isOfSuperColumns() && kind == 1 ? Span.only(unit) : Span.random(random, lens.units());
            batch.deleteSlice(lens.rows(), place.row, span.slice(lens.names()));
            record(place, lens, span, Write.deletion(Kind.COVER, rank(null), rig.nowMillis));
        } else if (lens.isOfSuperColumns()) {
            operate(place, randomLens(place), epoch);
        } else if (kind <= 5) {
            delete(place, lens, unit);
        } else if (kind <= 7 && place.shape.versions > 1) {
            deleteVersion(place, lens, unit, randomTimestamp(epoch));
        } else {
            put(place, lens, unit);
        }
    }

    /** Writes to a column at the very timestamp of one of its versions. */
    private void tie(Place place) {
        List<Cell> cells = rig.cells(place.shape).stream()
                .filter(cell -> cell.row() == place.row)
                .toList();
        if (cells.isEmpty()) {
            return;
        }
        Cell cell = Rig.pick(random, cells);
        long rank = cell.write().rank();
        Lens<?> lens = rig.handles.get(place.shape).lenses().get(0);
        stamp(rank);
        rig.note(rig.stamps.micros(rank) == rank ? Event.TIE : Event.TIE_WITH_ASSIGNED_TIMESTAMP, true);
        int kind = random.nextInt(4);
        if (kind == 0) {
            delete(place, lens, cell.column());
        } else if (kind == 1 && place.shape.versions > 1) {
            deleteVersion(place, lens, cell.column(), rank);
        } else {
            put(place, lens, cell.column());
        }
    }

    private <N> void put(Place place, Lens<N> lens, int unit) {
        String value = explicitRank == null
                ? "v" + rig.trace.size() + ".".repeat(random.nextInt(10) == 0 ? random.nextInt(200) : 0)
                : Rig.pick(random, List.of("", "a", "ab", "b", "w".repeat(40), "z"));
        batch.put(lens.columns(), place.row, lens.names().get(unit), value);
        long ttl = ttlMillis == null ? rig.models.get(place.shape).defaultTtlMillis : ttlMillis;
        record(place, lens, Span.only(unit), Write.put(rank(value), value, ttl, rig.nowMillis));
    }

    private <N> void delete(Place place, Lens<N> lens, int unit) {
        batch.delete(lens.columns(), place.row, lens.names().get(unit));
        Kind kind = place.shape.versions > 1 ? Kind.COVER : Kind.TOMBSTONE;
        record(place, lens, Span.only(unit), Write.deletion(kind, rank(null), rig.nowMillis));
    }

    private <N> void deleteVersion(Place place, Lens<N> lens, int unit, long rank) {
        batch.deleteVersion(lens.columns(), place.row, lens.names().get(unit), rig.stamps.micros(rank));
        record(place, lens, Span.only(unit), Write.deletion(Kind.TOMBSTONE, rank, rig.nowMillis));
    }

    private long rank(String value) {
        return explicitRank != null ? explicitRank : rig.stamps.assign(value, rig.clock.millis());
    }

    private void record(Place place, Lens<?> lens, Span units, Write write) {
        List<Integer> columns = Shape.numbers(place.shape.columns()).stream()
                .filter(column -> lens.selects(units, column))
                .toList();
        columns.forEach(column -> changes.add(new Change(place.shape, place.row, column, write)));
        rig.trace.add("  " + place.shape + " " + place.row + "/" + columns + " " + write);
    }

    private <N> void require(Place place, Lens<N> lens) {
        conditional = true;
        Span span = Span.random(random, lens.units());
        Slice<N> slice = span.slice(lens.names());
        List<Cell> now = within(rig.cells(place.shape), place, lens, span);
        Optional<Readers.Frozen> snapshot = snapshots.stream()
                .filter(each -> each.handles().get(place.shape).equals(rig.handles.get(place.shape)))
                .findFirst();
        if (snapshot.isPresent() && random.nextBoolean()) {
            batch.ifUnchanged(snapshot.get().snapshot(), lens.rows(), place.row, slice);
            expect(now.equals(within(snapshot.get().cells().get(place.shape), place, lens, span)), "unchanged", place);
        } else if (lens.isOfSuperColumns() || random.nextInt(3) == 0) {
            batch.ifEmpty(lens.rows(), place.row, slice);
            expect(now.isEmpty(), "empty in " + span, place);
        } else {
            requireValue(place, lens, random.nextInt(lens.units()));
        }
    }

    private <N> void requireValue(Place place, Lens<N> lens, int unit) {
        List<Write> live = rig.models.get(place.shape).live(place.row, lens.firstColumn() + unit, rig.nowMillis);
        if (random.nextInt(3) == 0) {
            batch.ifAbsent(lens.columns(), place.row, lens.names().get(unit));
            expect(live.isEmpty(), "absent at " + unit, place);
        } else {
            String value = live.isEmpty() || random.nextInt(4) == 0
                    ? ""
                    : Rig.pick(random, live).value();
            batch.ifEqual(lens.columns(), place.row, lens.names().get(unit), value);
            expect(!live.isEmpty() && live.get(0).value().equals(value), value + " at " + unit, place);
        }
    }

    private void expect(boolean outcome, String condition, Place place) {
        holds &= outcome;
        rig.trace.add("  if " + place + " is " + condition + ": " + outcome);
    }

    private static List<Cell> within(List<Cell> cells, Place place, Lens<?> lens, Span units) {
        return cells.stream()
                .filter(cell -> cell.row() == place.row && lens.selects(units, cell.column()))
                .toList();
    }

    private void commit() {
        batch.durability(random.nextInt(4) == 0 ? Durability.SYNC : Durability.PERIODIC);
        boolean committed = random.nextInt(5) == 0 ? commitAsync() : batch.tryCommit();
        assertThat(committed).as("committed").isEqualTo(holds);
        rig.note(holds ? Event.CONDITIONS_HELD : Event.CONFLICT, conditional);
        if (holds) {
            changes.forEach(each -> rig.models.get(each.shape).allowPurges(each.row, each.column, rig.nowMillis));
            changes.forEach(each -> rig.models.get(each.shape).write(each.row, each.column, each.write));
        }
        places.stream().distinct().forEach(place -> rig.observe(place.shape, place.row));
    }

    private boolean commitAsync() {
        CompletableFuture<Throwable> failure = batch.commitAsync().handle((unused, thrown) -> thrown);
        rig.scheduler.await(failure::isDone);
        if (failure.join() != null) {
            assertThat(failure.join()).isInstanceOf(ConflictException.class);
        }
        return failure.join() == null;
    }
}
