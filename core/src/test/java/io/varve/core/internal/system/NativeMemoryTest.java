package io.varve.core.internal.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.varve.error.StorageException;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class NativeMemoryTest {
    @Test
    void aBufferIsAlignedAndChecksItsBounds() {
        UnsafeBuffer buffer = NativeMemory.allocate(17);
        buffer.putLong(9, 42);
        assertThat(buffer.getLong(9)).isEqualTo(42);
        assertThat(buffer.addressOffset() % Long.BYTES).isZero();
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.getLong(10));
        NativeMemory.free(buffer);
    }

    @Test
    void aFreedBufferRefusesAccessAndMayBeFreedAgain() {
        UnsafeBuffer buffer = NativeMemory.allocate(64);
        NativeMemory.free(buffer);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.getByte(0));
        assertThat(buffer.addressOffset()).isZero();
        NativeMemory.free(buffer);
    }

    @Test
    void aRefusedAllocationNamesItsSize() {
        assertThatExceptionOfType(StorageException.class)
                .isThrownBy(() -> NativeMemory.allocate(-1))
                .withMessage("cannot allocate -1 bytes of native memory");
    }
}
