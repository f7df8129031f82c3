package io.varve.core.internal.batch;

import static io.varve.core.internal.batch.BatchWriter.ASSIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.core.internal.entry.Limits;
import io.varve.error.InvalidInputException;
import io.varve.testkit.Write;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTest {
    private static final int LONGEST_COLUMN = Limits.KEY_BYTES - Keys.VERSION_BYTES;

    private final BatchWriter writer = new BatchWriter();

    @Test
    void theBytesFollowTheFormat() {
        Operation.encode(
                writer,
                List.of(
                        new Operation(2, Write.range("0a", "", null, 0, 0), true),
                        new Operation(2, Write.expiring("0a", "0b", 0, 300, 0, "ff"), true),
                        new Operation(3, Write.tombstone("0a", "0b", 7, 0), false)));
        assertThat(writer.orderOperations()).isEqualTo(1);
        writer.stamp(0x11, 0x22);

        assertThat(HexFormat.of().formatHex(writer.array(), 0, writer.length())).isEqualTo("""
                        1100000000000000 2200000000000000
                        02 02 01 00 02 0a01 01 02
                        28 01000000 02 ac02 01 02 01 0b 01 ff
                        15 0700000000000000 03 01 03 00 00
                        """.replaceAll("\\s", ""));
    }

    @Test
    void aRunOfCellsInOneRowGivesItsHashOnce() {
        for (String name : List.of("01", "02", "03")) {
            new Operation(0, Write.cell("0a", name, 0, ""), true).addTo(writer);
        }
        writer.orderOperations();
        assertThat(writer.assignedRowHashes().stream()).containsExactly(Keys.rowHash(Write.bytes("0a"), 1));
    }

    @Test
    void aTargetForgetsItsLastKey() {
        Target target = target(9).start(1, false);
        assertThat(target.key().length()).isZero();
    }

    @Test
    void theLargestKeyValueAndTtlAreReadBack() {
        writer.put(target(LONGEST_COLUMN), 1, Limits.TTL_MILLIS, new byte[Limits.VALUE_BYTES], Limits.VALUE_BYTES);
        writer.deleteRange(0, rangeWithEndOf(Limits.KEY_BYTES), 1);

        BatchReader reader = new BatchReader().wrap(writer.array(), 0, writer.length());
        assertThat(reader.next()).isTrue();
        assertThat(reader.entry().keyLength()).isEqualTo(Limits.KEY_BYTES);
        assertThat(reader.entry().valueLength()).isEqualTo(Limits.VALUE_BYTES);
        assertThat(reader.entry().ttlMillis()).isEqualTo(Limits.TTL_MILLIS);
        assertThat(reader.next()).isTrue();
        assertThat(reader.rangeEnd().length()).isEqualTo(Limits.KEY_BYTES);
    }

    /** Once in the log, such an operation would stop every replay. */
    @Test
    void whatAReaderWouldRefuseIsNeverWritten() {
        byte[] value = new byte[Limits.VALUE_BYTES + 1];
        assertRefused("value", () -> writer.put(target(2), ASSIGNED, 0, value, value.length));
        assertRefused("TTL", () -> writer.put(target(2), ASSIGNED, Limits.TTL_MILLIS + 1, value, 0));
        assertRefused("key", () -> writer.delete(target(LONGEST_COLUMN + 1), ASSIGNED));
        assertRefused("key", () -> writer.deleteRange(0, rangeWithEndOf(Limits.KEY_BYTES + 1), ASSIGNED));
    }

    @Test
    void aBatchFillsToItsLimitAndNoFurther() {
        byte[] value = new byte[Limits.VALUE_BYTES];
        while (Limits.BATCH_BYTES - writer.length() > value.length) {
            writer.put(target(100), 1, 0, value, value.length);
        }
        int room = Limits.BATCH_BYTES - writer.length() - 100;
        assertRefused("batch", () -> writer.put(target(100).start(5, false), ASSIGNED, 0, value, room + 100));
        Target unshared = target(100);
        unshared.key().array()[0] = 1;
        assertRefused("batch", () -> writer.put(unshared, 1, Limits.TTL_MILLIS, value, room - 16));

        writer.put(unshared, 1, Limits.TTL_MILLIS, value, room - 32);
        assertThat(writer.length()).isBetween(Limits.BATCH_BYTES - 32, Limits.BATCH_BYTES);
    }

    @ParameterizedTest
    @CsvSource({
        "80 00 01 00 02 0a01 00, flags",
        "48 00 01 01 01 00 02 0a01 00, flags",
        "24 0100000000000000 00 01 00 02 0a01 00, flags",
        "03 00 01 00 02 0a01 00, key for a group",
        "13 00 01 00 01 0a 00, key for a group",
        "03 00 01 00 01 0a 00, number of cells",
        "03 00 01 00 01 0a 05 02 01000000, number of cells",
        "03 00 01 00 01 0a 06 01 01000100 01, offsets",
        "03 00 01 00 01 0a 0a 02 01000000 01000000 01, offsets",
        "03 00 01 00 01 0a 0b 02 01000000 02000000 0101, order of names",
        "04 0000000000000080 00 01 00 02 0a01 00, timestamp",
        "08 00 ffffffffffffffffff01 01 00 02 0a01 00, TTL",
        "08 00 808080808020 01 00 02 0a01 00, TTL",
        "00 00 00 00 02 0a01 00, row length",
        "00 00 02 00 02 0a01 00, row length",
        "00 00 01 01 02 0a01 00, key prefix",
        "00 00 01 00 808040 0a01 00, key length",
        "02 00 01 00 02 0a01 01 01, range",
        "02 00 01 00 02 0a01 00, range"
    })
    void anImpossibleFieldIsNamed(String operation, String field) {
        assertMalformed(field, operation, 0);
    }

    @Test
    void anOversizedTailIsNamed() {
        assertMalformed("value length", "00 00 01 00 02 0a01", Limits.VALUE_BYTES + 1);
        assertMalformed("key length", "02 00 01 00 02 0a01", Limits.KEY_BYTES);
    }

    private static void assertMalformed(String field, String operation, int extraTailBytes) {
        ByteWriter batch = new ByteWriter().putLong(1).putLong(1).put(Write.bytes(operation.replace(" ", "")));
        batch.putSized(new byte[extraTailBytes]);
        assertThatExceptionOfType(MalformedException.class)
                .isThrownBy(new BatchReader().wrap(batch.array(), 0, batch.length())::next)
                .withMessageEndingWith("impossible " + field);
    }

    private void assertRefused(String what, Runnable operation) {
        List<Object> before = state();
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(operation::run)
                .withMessageContaining(what);
        assertThat(state()).isEqualTo(before);
    }

    private List<Object> state() {
        return List.of(
                Bytes.hash(writer.array(), 0, writer.length()),
                writer.families().stream().boxed().toList(),
                writer.assignedRowHashes().stream().boxed().toList());
    }

    private static Target target(int keyLength) {
        Target target = new Target().start(1, true);
        target.key().put(new byte[keyLength]);
        target.rowLength(1);
        return target;
    }

    private static KeyRange rangeWithEndOf(int length) {
        byte[] start = Write.bytes("0a01");
        return KeyRange.inRow(start, Arrays.copyOf(start, length), 1);
    }
}
