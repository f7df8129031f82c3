package io.varve;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.varve.testkit.TestClock;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * On real files, since the simulated disk allocates, and a still clock, since the system's makes an {@code Instant}.
 */
class BuffersAllocationTest {
    private static final int CALLS = 10_000;
    private static final int VALUE_BYTES = 100;

    private final ByteBuffer row = ByteBuffer.allocateDirect(Integer.BYTES);
    private final ByteBuffer name = ByteBuffer.wrap(new byte[] {'n'});
    /** All zeros, which the log's mapping finds hardest to check for a fault. */
    private final ByteBuffer value = ByteBuffer.allocate(VALUE_BYTES);

    private final ByteBuffer target = ByteBuffer.allocateDirect(2 * VALUE_BYTES);
    private Varve db;
    private ColumnFamily<Integer, String, byte[]> family;
    private Buffers buffers;
    private long bytesRead;

    @BeforeEach
    void load(@TempDir Path directory) {
        db = Varve.open(directory, Options.defaults().clock(new TestClock()));
        family = db.keyspace("app").family("f", Type.INT, Type.UTF8, Type.BYTES);
        buffers = family.buffers();
        IntStream.range(0, 2 * CALLS).forEach(this::put);
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aPutAllocatesNothing() {
        requireNoAllocation(call -> put(2 * CALLS + call));

        assertThat(family.rows().count()).isEqualTo(4 * CALLS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGetAllocatesNothing(boolean flushed) {
        if (flushed) {
            family.flush();
        }

        requireNoAllocation(call -> bytesRead += buffers.get(row.putInt(0, call), name, target.clear()));

        assertThat(bytesRead).isEqualTo(2 * CALLS * VALUE_BYTES);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCursorsStepAllocatesNothing(boolean flushed) {
        if (flushed) {
            family.flush();
        }

        try (var cursor = family.rows().cursor()) {
            requireNoAllocation(call -> {
                cursor.next();
                bytesRead += cursor.readRow(target.clear()) + cursor.readName(target) + cursor.readValue(target);
            });
        }

        assertThat(bytesRead).isEqualTo(2 * CALLS * (Integer.BYTES + 1 + VALUE_BYTES));
    }

    private void put(int key) {
        buffers.put(row.putInt(0, key), name, value);
    }

    /** The first round loads classes and grows buffers. */
    private static void requireNoAllocation(IntConsumer call) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        IntStream.range(0, CALLS).forEach(call);
        long before = threads.getCurrentThreadAllocatedBytes();
        IntStream.range(CALLS, 2 * CALLS).forEach(call);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        // The least object takes 16 bytes. Half of that leaves room for a new log segment or chunk of memory.
        assertThat(allocated).isLessThan(8L * CALLS);
    }
}
