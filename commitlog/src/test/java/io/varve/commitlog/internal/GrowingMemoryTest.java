package io.varve.commitlog.internal;

import static io.varve.commitlog.internal.GrowingMemory.PAGE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;

class GrowingMemoryTest {
    @Test
    void bytesComeBackAcrossPagesWithZerosInTheGaps() {
        byte[] source = new byte[2 * PAGE_BYTES + 9];
        new Random(1).nextBytes(source);
        byte[] expected = new byte[5 * PAGE_BYTES];
        var memory = new GrowingMemory();
        for (int[] range : new int[][] {{3, 10}, {PAGE_BYTES - 2, 2 * PAGE_BYTES + 5}, {5 * PAGE_BYTES - 1, 1}}) {
            memory.put(range[0], source, 4, range[1]);
            System.arraycopy(source, 4, expected, range[0], range[1]);
        }

        byte[] read = new byte[expected.length];
        memory.get(2, read, 2, read.length - 2);
        assertThat(read).isEqualTo(expected);
        memory.free();
        assertThatThrownBy(() -> memory.get(0, read, 0, 1)).isInstanceOf(IndexOutOfBoundsException.class);
    }
}
