package io.varve.core.internal.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.varve.error.StorageException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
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
    void aGroupCutsAlignedPiecesFromItsLoanWhileTheyFitAndLeavesTheLoanAlive() {
        NativeMemory loan = NativeMemory.allocate(32);
        loan.zero(0, 32);
        var group = new MemoryGroup(loan);
        List<NativeMemory> pieces = Stream.of(9, 24, 16, 8).map(group::allocate).toList();
        pieces.forEach(piece -> piece.putLongOrdered(0, piece.capacity()));
        pieces.forEach(piece -> assertThat(piece.getLongVolatile(0)).isEqualTo(piece.capacity()));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> pieces.get(0).getLong(2));
        group.free();
        group.free();

        pieces.forEach(piece -> assertThatIndexOutOfBoundsException().isThrownBy(() -> piece.getInt(0)));
        assertThat(Stream.of(0, 8, 16, 24).map(loan::getLong)).containsExactly(9L, 0L, 16L, 0L);
        loan.free();
    }

    @Test
    void zeroingOfAnyLengthClearsItsOwnBytesAndNoOthers() {
        byte[] bytes = new byte[10_000];
        NativeMemory buffer = NativeMemory.allocate(bytes.length);
        for (int length : new int[] {0, 1, 4096, 9990}) {
            Arrays.fill(bytes, (byte) 1);
            buffer.putBytes(0, bytes, 0, bytes.length);
            byte[] expected = bytes.clone();
            Arrays.fill(expected, 3, 3 + length, (byte) 0);

            buffer.zero(3, length);
            buffer.getBytes(0, bytes, 0, bytes.length);
            assertThat(bytes).isEqualTo(expected);
        }
        buffer.free();
    }

    @Test
    void aRefusedAllocationNamesItsSize() {
        assertThatExceptionOfType(StorageException.class)
                .isThrownBy(() -> NativeMemory.allocate(-1))
                .withMessage("cannot allocate -1 bytes of native memory");
        assertThatExceptionOfType(StorageException.class)
                .isThrownBy(() -> new MemoryGroup().allocate(-1))
                .withMessage("cannot allocate -1 bytes of native memory");
    }
}
