package io.varve.core.internal.bytes;

import static io.varve.testkit.Write.bytes;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Random;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BytesTest {
    @Test
    void aDifferenceIsFoundAtAnyPlaceInKeysOfAnyLength() {
        for (int length = 0; length < 40; length++) {
            byte[] zeros = new byte[length + 1];
            assertThat(Bytes.sharedLength(zeros, 1, length, zeros, 0, length + 1))
                    .isEqualTo(length);
            assertThat(Bytes.compare(zeros, length, zeros, length + 1)).isNegative();
            for (int place = 0; place < length; place++) {
                byte[] other = new byte[length];
                other[place] = (byte) 0x80;
                assertThat(Bytes.sharedLength(zeros, 1, length, other, 0, length))
                        .isEqualTo(place);
                assertThat(Bytes.compare(other, length, zeros, length + 1)).isPositive();
            }
        }
    }

    @Test
    void aNumberOutsideItsArrayIsRefused() {
        assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> Bytes.getLong(new byte[8], 1));
        assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> Bytes.putLong(new byte[3], 0, 0));
        assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> Bytes.getInt(new byte[8], -1));
    }

    @Test
    void hashesAreTheStandardOnes() {
        byte[] text = "-abc123456789-".getBytes(US_ASCII);
        assertThat(Bytes.hash(text, 0, 0)).isEqualTo(0xef46db3751d8e999L);
        assertThat(Bytes.hash(text, 1, 3)).isEqualTo(0x44bc2cf5ad770999L);
        assertThat(Bytes.crc32c(text, 4, 9)).isEqualTo(0xe3069283);
    }

    @Test
    void theHashOfAnyLengthIsTheReferenceLibrarys() {
        byte[] noise = new byte[300];
        new Random(1).nextBytes(noise);
        XXHash64 reference = XXHashFactory.safeInstance().hash64();
        for (int length = 0; length <= noise.length - 3; length++) {
            assertThat(Bytes.hash(noise, 3, length)).isEqualTo(reference.hash(noise, 3, length, 0));
        }
    }

    @Test
    void orderIsUnsignedWithAPrefixFirst() {
        assertThat(Bytes.compare(bytes("7f"), 1, bytes("80"), 1)).isNegative();
        assertThat(Bytes.compare(bytes("0100"), 2, bytes("01ff"), 1)).isPositive();
        assertThat(Bytes.compare(bytes("0100"), 1, bytes("01ff"), 1)).isZero();
        assertThat(Bytes.equal(bytes("0100"), 1, bytes("01ff"), 1)).isTrue();
        assertThat(Bytes.equal(bytes("0100"), 2, bytes("0100"), 1)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"00, 01", "017f, 0180", "01ffff, 02", "ff00ff, ff01", "ffff,", "'',"})
    void aSuccessorIsTheLeastKeyPastAPrefix(String prefix, String successor) {
        assertThat(Bytes.successor(bytes(prefix + "07"), prefix.length() / 2))
                .isEqualTo(successor == null ? null : bytes(successor));
    }

    @Test
    void fixedWidthNumbersHaveTheirByteOrder() {
        ByteWriter out = new ByteWriter(0)
                .putInt(0x01020304)
                .putIntBigEndian(0x01020304)
                .putLong(5)
                .putLongBigEndian(5);
        assertThat(out.toArray()).isEqualTo(bytes("04030201" + "01020304" + "0500000000000000" + "0000000000000005"));
    }

    @ParameterizedTest
    @CsvSource({"0, 00, 00", "1, 01, 02", "127, 7f, fe01", "128, 8001, 8002", "-1, ffffffffffffffffff01, 01"})
    void varintsAreLeb128AndZigzag(long value, String unsigned, String signed) {
        assertThat(new ByteWriter().putVarint(value).toArray()).isEqualTo(bytes(unsigned));
        assertThat(new ByteWriter().putSignedVarint(value).toArray()).isEqualTo(bytes(signed));
    }

    @Test
    void aWriterKeepsItsArrayUntilFullAndThenDoublesIt() {
        var out = new ByteWriter(64);
        byte[] first = out.array();
        assertThat(out.putByte(1).extend(63)).isEqualTo(1);
        assertThat(out.array()).isSameAs(first);
        assertThat(out.putByte(2).array()).hasSize(128);
        assertThat(out.truncate(1).putByte(3).toArray()).isEqualTo(bytes("0103"));
        assertThat(out.clear().length()).isZero();
    }

    @Test
    void aReaderStaysInsideItsPartOfTheArray() {
        byte[] array = bytes("0011223344556677");
        ByteReader in = new ByteReader().wrap(array, 2, 3);
        assertThat(in.array()).isSameAs(array);
        assertThatExceptionOfType(MalformedException.class)
                .isThrownBy(in::getInt)
                .withMessage("a field of 4 bytes overruns the 3 that remain");
        assertThatExceptionOfType(MalformedException.class).isThrownBy(() -> in.skip(-1));
        assertThat(in.skip(2)).isEqualTo(2);
        assertThat(in.position()).isEqualTo(4);
        assertThat(in.remaining()).isEqualTo(1);
        assertThat(in.getByte()).isEqualTo(0x44);
        assertThatExceptionOfType(MalformedException.class).isThrownBy(in::getByte);
    }

    @ParameterizedTest
    @CsvSource({
        "80, overruns",
        "8080808080808080808000, more than 64 bits",
        "80808080808080808002, more than 64 bits",
        "8080808008, size of 2147483648",
        "ffffffffffffffffff01, size of 18446744073709551615",
        "ffffffff07, field of 2147483647 bytes"
    })
    void anImpossibleSizeIsRefusedBeforeAnythingIsAllocated(String encoded, String complaint) {
        assertThatExceptionOfType(MalformedException.class)
                .isThrownBy(new ByteReader().wrap(bytes(encoded))::getSized)
                .withMessageContaining(complaint);
    }
}
