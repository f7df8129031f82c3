package io.varve.engine.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.batch.Target;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.KeyRange;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What needs no look at stored cells. There is no catalog here, so such a look throws. */
class TimestampsTest {
    private static final long NOW = 5_000_000;
    private static final long PACED_LEAD = 250_000;

    private final Timestamps timestamps = new Timestamps(NOW + 7);

    @Test
    void everyRowStartsAboveTheHighestThatWasStored() {
        assertThat(baseFor(put('a'))).isEqualTo(NOW + 8);
    }

    @Test
    void aBatchTakesItsStepsInItsOwnRowsOrInAll() {
        timestamps.take(put('a'), NOW + 8, 3);
        assertThat(baseFor(put('a'))).isEqualTo(NOW + 12);
        assertThat(baseFor(put('b'))).isEqualTo(NOW + 8);
        assertThat(timestamps.highest()).isEqualTo(NOW + 11);

        timestamps.take(put('a'), NOW + 12, 3);
        assertThat(baseFor(put('a'))).isEqualTo(NOW + 16);

        var deletion = new BatchWriter();
        deletion.deleteRows(1, KeyRange.of(new byte[] {'x'}, new byte[] {'y'}), BatchWriter.ASSIGNED);
        timestamps.take(deletion, NOW + 16, 2);
        assertThat(baseFor(put('b'))).isEqualTo(NOW + 19);

        timestamps.takeInEveryRow(NOW + 30);
        assertThat(timestamps.highest()).isEqualTo(NOW + 30);
    }

    @Test
    void aRowThatRunsAheadByItselfIsFollowedForASecond() {
        timestamps.take(put('a'), NOW + 1_000_000, 0);
        timestamps.takeInEveryRow(NOW + 1_000);
        assertThat(baseFor(put('a'))).isEqualTo(NOW + 1_000_001);

        timestamps.take(put('a'), NOW + 1_000_001, 0);
        assertThatNullPointerException().isThrownBy(() -> baseFor(put('a')));
    }

    @Test
    void allAreNearForTenMilliseconds() {
        assertThat(timestamps.areAllNear(NOW + 7 - 10_000)).isTrue();
        assertThat(timestamps.areAllNear(NOW + 6 - 10_000)).isFalse();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onlyARowThatIsFarAheadWaitsAMicrosecondForEachStep() {
        BatchWriter batch = put('a');
        batch.stamp(NOW + PACED_LEAD, 0);
        timestamps.pace(batch, Integer.MAX_VALUE, NOW);
        var empty = new BatchWriter();
        empty.stamp(NOW + 2 * PACED_LEAD, 0);
        timestamps.pace(empty, Integer.MAX_VALUE, NOW);

        for (int write = 0; write < 2; write++) {
            long start = System.nanoTime();
            timestamps.pace(batch, 20_000, NOW - 1);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(20));
        }
    }

    private long baseFor(BatchWriter batch) {
        return timestamps.baseFor(null, batch, 0, false, NOW);
    }

    private static BatchWriter put(char row) {
        Target target = new Target().start(1, false);
        target.key().put(new byte[] {(byte) row, 1, 1});
        target.rowLength(1);
        var batch = new BatchWriter();
        batch.put(target, BatchWriter.ASSIGNED, 0, Bytes.EMPTY, 0);
        batch.orderOperations();
        return batch;
    }
}
