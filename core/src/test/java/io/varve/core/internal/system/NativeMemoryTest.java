package io.varve.core.internal.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.varve.error.StorageException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NativeMemoryTest {
    @Test
    void aBufferChecksItsBounds() {
        NativeMemory buffer = NativeMemory.allocate(17);
        buffer.putLong(9, 42);
        assertThat(buffer.getLong(9)).isEqualTo(42);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.getLong(-1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.putInt(14, 0));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.zero(1, 17));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.putBytes(2, new byte[16], 0, 16));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.getBytes(0, new byte[16], 1, 16));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.getLong(10));
        buffer.free();
    }

    @Test
    void aFreedBufferRefusesAccessAndMayBeFreedAgain() {
        NativeMemory buffer = NativeMemory.allocate(64);
        buffer.free();
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.getInt(0));
        assertThat(buffer.capacity()).isZero();
        buffer.free();
    }

    @Test
    void aCopyOfAnyLengthMovesItsOwnBytesAndNoOthers() {
        byte[] source = new byte[200];
        new Random(1).nextBytes(source);
        NativeMemory buffer = NativeMemory.allocate(source.length);
        for (int length = 0; length < 190; length++) {
            byte[] expected = new byte[source.length];
            System.arraycopy(source, 1, expected, 3, length);
            byte[] whole = new byte[source.length];
            byte[] part = new byte[source.length];

            buffer.zero(0, source.length);
            buffer.putBytes(3, source, 1, length);
            buffer.getBytes(0, whole, 0, whole.length);
            buffer.putBytes(0, source, 0, source.length);
            buffer.getBytes(1, part, 3, length);

            assertThat(whole).isEqualTo(expected);
            assertThat(part).isEqualTo(expected);
        }
        buffer.free();
    }

    @Test
    void aRefusedAllocationNamesItsSize() {
        assertThatExceptionOfType(StorageException.class)
                .isThrownBy(() -> NativeMemory.allocate(-1))
                .withMessage("cannot allocate -1 bytes of native memory");
    }
}
