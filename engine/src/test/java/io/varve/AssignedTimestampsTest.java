package io.varve;

import static io.varve.SimulatedStore.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.engine.internal.env.StoreClock;
import io.varve.error.InvalidInputException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exact timestamps that writes take while the clock stands still. They are given in microseconds after its start. */
class AssignedTimestampsTest {
    /** How far ahead a write may be stamped for the sake of other rows. */
    private static final long NEAR = 10_000;

    private static final long FAR = 5_000_000;

    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final long start = store.clock.millis() * 1_000;
    private ColumnFamily<String, Integer, String> family = store.family("f");

    @Test
    void eachRowCountsOnFromTheClock() {
        assertThat(List.of(put("a"), put("a"), put("b"), put("a"), put("b"))).containsExactly(0L, 1L, 0L, 2L, 1L);
        store.clock.advance(Duration.ofMillis(1));
        assertThat(put("a")).isEqualTo(1_000);
    }

    @Test
    void eachOperationOnOneCellTakesAStep() {
        overwrite("a", 3).commit();
        assertThat(List.of(stampOf("a"), put("a"), next())).containsExactly(2L, 3L, 4L);
    }

    @Test
    void aDeletionOfRowsLiesInEveryRow() {
        put("a");
        overwrite("b", 2).deleteRows(family, Slice.from("x")).commit();
        long last = next() - 1;
        family.deleteRows(Slice.from("x"));
        assertThat(last).isGreaterThan(1);
        assertThat(List.of(put("c"), put("d"))).containsOnly(last + 3);
    }

    @Test
    void aLargeBatchPassesEveryRowAndEveryRowPassesIt() {
        put("a");
        put("a");
        large(store.db.batch())
                .put(family, "b", 0, "first")
                .put(family, "b", 0, "last")
                .commit();
        assertThat(stampOf("large")).isGreaterThanOrEqualTo(2);
        assertThat(List.of(put("c"), put("d"))).containsOnly(next() - 1);
        assertThat(stampOf("c")).isGreaterThan(stampOf("b"));
    }

    @Test
    void aBatchWithTheCallersTimestampTakesNone() {
        large(store.db.batch().timestampMicros(1)).commit();
        putAt("a", -5);
        assertThat(List.of(put("b"), next())).containsExactly(0L, 1L);
    }

    @Test
    void thoseHandedOutPassAllOthersAndArePassedByThem() {
        assertThat(List.of(next(), next(), put("a"), next(), nextIn("b"), winningIn("b"), put("c")))
                .containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void oneThatWasHandedOutOutlivesACrashWithTheNextCommit() {
        IntStream.range(0, 7).forEach(unused -> next());
        putAt("a", -5);
        store.kill();
        store.open(SimulatedStore.ROOT, Options.defaults());
        family = store.family("f");
        assertThat(List.of(put("b"), put("c"), next())).containsExactly(7L, 7L, 8L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatIsFarAheadLeadsNoOther(boolean flushed) {
        putAt("a", FAR);
        if (flushed) {
            family.flush();
        }
        assertThat(List.of(nextIn("a"), winningIn("a"))).containsExactly(0L, FAR + 1);
        putAt("a", FAR + 1);

        assertThat(List.of(nextIn("b"), nextIn("b"), winningIn("b"), put("b"))).containsExactly(0L, 1L, 2L, 3L);
        assertThat(List.of(put("a"), nextIn("a"), put("c"))).containsExactly(FAR + 2, FAR + 3, 3L);
        assertThat(next()).isEqualTo(FAR + 4);
    }

    @Test
    void aRowThatIsNearIsFollowedByAllThatAreHandedOut() {
        putAt("a", NEAR - 1);
        assertThat(List.of(winningIn("a"), put("b"))).containsExactly(NEAR, NEAR + 1);
        assertThat(nextIn("c")).isZero();
    }

    @Test
    void aPlainWriteNeverPassesWhatOnlyACallerStamped() {
        putAt("a", FAR);
        winningIn("a");
        putAt("b", 2 * FAR);
        family.put("b", 0, "hidden");
        assertThat(stampOf("b")).isEqualTo(2 * FAR);
        assertThat(nextIn("b")).isLessThan(NEAR);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConditionalBatchPassesJustWhatIsUnderIt(boolean isLarge) {
        putAt("a", FAR);
        putAt("b", 2 * FAR);
        Batch batch = store.db.batch().ifAbsent(family, "a", 1).put(family, "a", 0, "new");
        assertThat(family.row("a").including(batch).first().orElseThrow().value())
                .isEqualTo("new");
        (isLarge ? large(batch) : batch).commit();
        assertThat(stampOf("a")).isEqualTo(FAR + 1);
        assertThat(put("a")).isEqualTo(FAR + 2);
    }

    @Test
    void theLastTimestampThatAClockCanShowIsAssignedAndNoLaterOne() {
        putAt("a", StoreClock.MAX_MICROS - 1 - start);
        assertThatThrownBy(overwrite("a", 2).ifAbsent(family, "a", 1)::commit)
                .isInstanceOf(InvalidInputException.class);
        overwrite("a", 1).ifAbsent(family, "a", 1).commit();
        assertThat(stampOf("a")).isEqualTo(StoreClock.MAX_MICROS - start);
        assertThat(winningIn("a")).as("its own are always passed").isEqualTo(StoreClock.MAX_MICROS + 1 - start);
    }

    private Batch overwrite(String row, int times) {
        Batch batch = store.db.batch();
        IntStream.range(0, times).forEach(unused -> batch.put(family, row, 0, ""));
        return batch;
    }

    private Batch large(Batch batch) {
        return filled(batch, family, "large", 100);
    }

    private long put(String row) {
        family.put(row, 0, "");
        return stampOf(row);
    }

    private void putAt(String row, long micros) {
        store.db.batch().timestampMicros(start + micros).put(family, row, 0, "").commit();
    }

    private long stampOf(String row) {
        return family.row(row).first().orElseThrow().timestampMicros() - start;
    }

    private long next() {
        return store.db.nextTimestampMicros() - start;
    }

    private long nextIn(String row) {
        return family.nextTimestampMicros(row, Slice.all()) - start;
    }

    private long winningIn(String row) {
        return family.winningTimestampMicros(row, Slice.all()) - start;
    }
}
