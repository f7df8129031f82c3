package io.varve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.engine.internal.read.Scratch;
import io.varve.error.ClosedException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads reuse one another's block buffers, and a type's mapping can start a read in the middle of another. */
class CursorBuffersTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private Runnable duringName = () -> {};
    private final ColumnFamily<String, Integer, String> other = store.family("other");
    private final ColumnFamily<String, Integer, String> mapped =
            store.db.keyspace("app").family("mapped", Type.UTF8, Type.INT.map(this::readName, name -> name), Type.UTF8);

    @BeforeEach
    void load() {
        other.put("r", 1, "OTHER");
        mapped.put("r", 1, "mine!");
        other.flush();
        mapped.flush();
    }

    @Test
    void aReadWithinAMappingLeavesTheOuterReadItsValue() {
        duringName = () -> other.row("r").list();

        assertThat(SimulatedStore.values(mapped.row("r"))).containsExactly("mine!");
    }

    @Test
    void aMappingThatClosesItsCursorGetsNoOtherReadsValue() {
        var cursor = mapped.row("r").cursor();
        duringName = () -> {
            cursor.close();
            other.row("r").list();
        };

        assertThat(cursor.next()).isTrue();
        assertThatThrownBy(cursor::column).isInstanceOf(ClosedException.class);
    }

    @Test
    void theBuffersOfALargeValueAreNotKeptEvenIfItWasDead() {
        other.put("r", 2, "x".repeat(1 << 20), Duration.ofSeconds(1));
        store.clock.advance(Duration.ofSeconds(2));
        Scratch used = store.db.scratches().take();
        store.db.scratches().putBack(used);

        assertThat(other.get("r", 2)).isEmpty();

        assertThat(store.db.scratches().take()).isNotSameAs(used);
    }

    private Integer readName(Integer name) {
        duringName.run();
        return name;
    }
}
