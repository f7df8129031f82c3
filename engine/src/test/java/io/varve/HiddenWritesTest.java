package io.varve;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A conditional batch with the caller's timestamp conflicts exactly when what it tests would hide what it writes. */
class HiddenWritesTest {
    private static final long STORED = 100;

    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final ColumnFamily<String, Integer, String> family = store.family("f");
    private int rows;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPutMustPassEverything(boolean isLarge) {
        for (String stored : List.of("live", "expired", "deleted", "row deleted")) {
            assertThat(outcomes(stored, isLarge, batch -> batch.put(family, row(), 1, "new")))
                    .as(stored)
                    .containsExactly(false, false, true);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeletionWinsATieAndLosesOnlyToALiveCell(boolean isLarge) {
        List<UnaryOperator<Batch>> deletions =
                List.of(batch -> batch.delete(family, row(), 1), batch -> batch.deleteRow(family, row()));
        for (UnaryOperator<Batch> deletion : deletions) {
            assertThat(outcomes("live", isLarge, deletion)).containsExactly(false, true, true);
            for (String stored : List.of("expired", "deleted", "row deleted")) {
                assertThat(outcomes(stored, isLarge, deletion)).as(stored).containsOnly(true);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneHiddenWriteAmongOthersIsEnough(boolean isLarge) {
        UnaryOperator<Batch> three = batch ->
                batch.put(family, row(), 0, "").delete(family, row(), 1).put(family, row(), 2, "");
        assertThat(outcomes("live", isLarge, three)).containsExactly(false, true, true);
    }

    @Test
    void deletingAnOldVersionClaimsNothingOfTheNewest() {
        var versioned = store.family("versioned", FamilyOptions.defaults().versions(3));
        store.db.batch().timestampMicros(STORED).put(versioned, "r", 1, "new").commit();
        Batch old = store.db.batch().timestampMicros(1).ifEqual(versioned, "r", 1, "new");

        assertThat(old.deleteVersion(versioned, "r", 1, 1).tryCommit()).isTrue();
        assertThat(store.db
                        .batch()
                        .timestampMicros(1)
                        .ifEqual(versioned, "r", 1, "new")
                        .put(versioned, "r", 1, "")
                        .tryCommit())
                .isFalse();
    }

    /** Whether the write commits with a timestamp just below the stored one, equal to it, and just above it. */
    private List<Boolean> outcomes(String stored, boolean isLarge, UnaryOperator<Batch> write) {
        return List.of(STORED - 1, STORED, STORED + 1).stream()
                .map(timestamp -> {
                    storeInNewRow(stored);
                    try (Snapshot snapshot = store.db.snapshot()) {
                        Batch batch = store.db
                                .batch()
                                .timestampMicros(timestamp)
                                .ifUnchanged(snapshot, family, row(), Slice.all());
                        IntStream.range(0, isLarge ? 5 : 0)
                                .forEach(name -> batch.put(family, "filler", name, "v".repeat(1000)));
                        return write.apply(batch).tryCommit();
                    }
                })
                .toList();
    }

    private void storeInNewRow(String stored) {
        rows++;
        Batch batch = store.db.batch().timestampMicros(STORED);
        switch (stored) {
            case "live" -> batch.put(family, row(), 1, "old");
            case "expired" -> batch.put(family, row(), 1, "old", Duration.ofSeconds(1));
            case "deleted" -> batch.delete(family, row(), 1);
            default -> batch.deleteRow(family, row());
        }
        batch.commit();
        store.clock.advance(Duration.ofSeconds(1));
    }

    private String row() {
        return "row" + rows;
    }
}
