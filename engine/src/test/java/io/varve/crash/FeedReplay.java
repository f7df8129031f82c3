package io.varve.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Change;
import io.varve.Slice;
import io.varve.Varve;
import io.varve.error.ReadOnlyException;
import io.varve.error.StorageException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * Follows a family's feed. Whatever a crash, a checkpoint or a reader leaves of the family, it leaves just the changes
 * that made it, and a follower goes on from its position with none missing or repeated.
 */
final class FeedReplay {
    private static final Kind KIND = Kind.FOLLOWED;

    /** Null before the oldest change. */
    private byte[] position;

    private Model replayed = Model.EMPTY.create(KIND);

    /** From the oldest change. Empty if there is no such family, or the disk has failed to sync its last changes. */
    static Optional<List<Model.Cell>> cells(Varve db) {
        return new FeedReplay().catchUp(db);
    }

    /** One that has saved its position, for the image that a crash leaves. */
    FeedReplay copy() {
        var copy = new FeedReplay();
        copy.position = position;
        copy.replayed = replayed;
        return copy;
    }

    /** The family may be about to go, and its feed with it. */
    void forget() {
        position = null;
        replayed = Model.EMPTY.create(KIND);
    }

    /** Says whether there was a position to go on from. */
    boolean check(Varve db, Model shown) {
        if (position == null) {
            return false;
        }
        assertThat(shown.has(KIND))
                .as("the family of a feed that has been read is there")
                .isTrue();
        catchUp(db)
                .ifPresent(cells -> assertThat(cells)
                        .as("the feed from a saved position")
                        .isEqualTo(shown.liveAt(db.now().toEpochMilli()).cells(KIND)));
        return true;
    }

    Optional<List<Model.Cell>> catchUp(Varve db) {
        try {
            return KIND.existsIn(db) ? Optional.of(replay(db)) : Optional.empty();
        } catch (ReadOnlyException e) {
            assertThat(e).hasRootCauseInstanceOf(StorageException.class);
            return Optional.empty();
        }
    }

    private List<Model.Cell> replay(Varve db) {
        Model model = replayed;
        boolean inBatch = false;
        var family = KIND.columns(db);
        try (var changes = position == null ? family.changes() : family.changes(position)) {
            for (var next = changes.poll(Duration.ZERO); next.isPresent(); next = changes.poll(Duration.ZERO)) {
                assertThat(next.get().startsBatch()).isNotEqualTo(inBatch);
                inBatch = !next.get().endsBatch();
                model = apply(next.get(), model);
            }
            position = changes.position();
            replayed = model;
        }
        assertThat(inBatch).as("the feed ends within a batch").isFalse();
        return model.liveAt(db.now().toEpochMilli()).cells(KIND);
    }

    private static Model apply(Change<Integer, Integer, String> change, Model model) {
        if (change.kind() == Change.Kind.PUT) {
            long expiry = change.expiresAt().map(Instant::toEpochMilli).orElse(Model.NEVER);
            return model.put(KIND, new Model.Cell(change.row(), change.name(), change.value(), expiry));
        }
        IntPredicate rows = selecting(change.row(), change.rows());
        IntPredicate names = selecting(change.name(), change.names());
        return model.delete(KIND, cell -> rows.test(cell.row()) && names.test(cell.name()));
    }

    private static IntPredicate selecting(Integer only, Slice<Integer> slice) {
        if (slice == null) {
            return key -> only == null || key == only;
        }
        int low = slice.lowerBound().orElse(Integer.MIN_VALUE) + (slice.includesLowerBound() ? 0 : 1);
        int high = slice.upperBound().orElse(Integer.MAX_VALUE) - (slice.includesUpperBound() ? 0 : 1);
        return key -> key >= low && key <= high;
    }
}
