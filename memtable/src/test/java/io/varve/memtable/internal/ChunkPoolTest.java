package io.varve.memtable.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.core.internal.system.NativeMemory;
import io.varve.testkit.Write;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ChunkPoolTest {
    private static final int CHUNK = Arena.MAX_CHUNK_BYTES;

    @AutoClose
    private final ChunkPool pool = new ChunkPool(2L * CHUNK);

    @Test
    void aFreedChunkIsUsedAgainAndItsOldHandleIsDead() {
        NativeMemory first = pool.allocate(CHUNK);
        first.putLong(0, 42);
        pool.free(first);
        assertThatThrownBy(() -> first.getLong(0)).isInstanceOf(IndexOutOfBoundsException.class);

        NativeMemory second = pool.allocate(CHUNK);
        assertThat(second.getLong(0)).isEqualTo(42);
        assertThat(pool.bytes()).isZero();
        second.free();
    }

    @Test
    void aChunkThatIsNotKeptIsFreed() {
        var none = new ChunkPool(0);
        NativeMemory chunk = none.allocate(CHUNK);
        none.free(chunk);
        assertThat(chunk.capacity()).isZero();
    }

    @Test
    void memtablesGiveBackTheirFullChunksAndTheOneThatTheyStartedIn() {
        try (var large = new ChunkPool(100L * CHUNK)) {
            Memtable.shortLived(large, bytes -> {}).release();
            assertThat(large.bytes()).isEqualTo(ChunkPool.STARTER_BYTES);

            var memtable = new Memtable(large, bytes -> {});
            for (int row = 0; memtable.allocatedBytes() < 12 * CHUNK; row++) {
                Rig.apply(memtable, Write.cell("%04x".formatted(row), "01", 1, "ab".repeat(1000)), 1);
            }
            memtable.release();
            assertThat(large.bytes() - ChunkPool.STARTER_BYTES).isIn(3L * CHUNK, 4L * CHUNK);
        }
    }

    @Test
    void thePoolKeepsToItsLimitAndEmptiesWhenIdleOrClosed() {
        List<NativeMemory> chunks =
                Stream.generate(() -> pool.allocate(CHUNK)).limit(4).toList();
        chunks.subList(0, 3).forEach(pool::free);
        pool.tick();
        assertThat(pool.bytes()).isEqualTo(2L * CHUNK);

        IntStream.range(0, 8).forEach(tick -> pool.tick());
        assertThat(pool.bytes()).isZero();
        pool.close();
        pool.free(chunks.get(3));
        assertThat(pool.bytes()).isZero();
    }
}
