package io.varve.engine.internal.version;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.entry.KeyRange;
import io.varve.testkit.ModelCursor;
import io.varve.testkit.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CachedRowTest {
    private static final String ROW = "6100";
    private static final int ROW_BYTES = 2;
    private static final long GENERATION = 3;
    private static final long FLOOR = 10;
    private static final List<String> BOUNDS = List.of("01", "0100", "0103", "018000", "01ff00", "01ff01", "02");

    private final CachedRow row = new CachedRow();

    CachedRowTest() {
        row.start(GENERATION, 7, FLOOR, Write.bytes(ROW), ROW_BYTES);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aCopyOfAPatchedRowReadsAsTheModelDoesInAnyOrderOfSlices(long seed) {
        var random = new Random(seed);
        List<Write> writes = new ArrayList<>();
        for (long timestamp = FLOOR + 1; timestamp < 30; timestamp++) {
            String name = Write.NAMES.get(random.nextInt(Write.NAMES.size()));
            String value = "ab".repeat(random.nextInt(3) * random.nextInt(200));
            Write write = random.nextBoolean()
                    ? Write.cell(ROW, name, timestamp, value)
                    : Write.expiring(ROW, name, timestamp, random.nextInt(2), 1000 + timestamp, value);
            writes.add(write);
            assertThat(opened(row).patch(write.entry(), timestamp)).isTrue();

            CachedRow copy = copyOfRow();
            assertThat(copy.validFrom()).isEqualTo(timestamp);
            for (int slice = 0; slice < 6; slice++) {
                KeyRange range = KeyRange.inRow(bound(random), bound(random), ROW_BYTES);
                assertThat(ModelCursor.read(copy, range, false))
                        .isEqualTo(ModelCursor.read(new ModelCursor(writes, false), range, false));
            }
        }
    }

    @Test
    void aPatchMustPassTheFloorAndTheCellThatItReplaces() {
        row.append(Write.cell(ROW, "02", 20, "").entry());
        assertThat(List.of(patch("01", FLOOR), patch("02", 20), patch("03", FLOOR)))
                .containsOnly(false);
        assertThat(List.of(patch("01", FLOOR + 1), patch("02", 21), patch("03", FLOOR + 1)))
                .containsOnly(true);
    }

    @Test
    void itHoldsCellsUpToItsLimit() {
        int overhead = 12 + 2;
        assertThat(row.append(Write.cell(ROW, "02", 1, "").entry())).isTrue();
        String fitting = "ab".repeat(CachedRow.MAX_BYTES - 2 * overhead);
        assertThat(opened(row).patch(Write.cell(ROW, "01", 20, fitting + "ab").entry(), 8))
                .isFalse();
        assertThat(opened(row).patch(Write.cell(ROW, "01", 20, fitting).entry(), 8))
                .isTrue();
        assertThat(row.isTooLarge()).isFalse();

        row.markTooLarge();
        assertThat(copyOfRow().isTooLarge()).isTrue();
        assertThat(ModelCursor.read(copyOfRow(), KeyRange.row(Write.bytes(ROW), ROW_BYTES), false))
                .isEmpty();
    }

    @Test
    void itOpensOnlyForItsOwnRowAndGeneration() {
        assertThat(row.open(GENERATION + 1, Write.bytes(ROW), ROW_BYTES)).isFalse();
        assertThat(row.open(GENERATION, Write.bytes("6200"), ROW_BYTES)).isFalse();
        assertThat(row.open(GENERATION, Write.bytes(ROW), 1)).isFalse();
        assertThat(copyOfRow().validFrom()).isEqualTo(7);
    }

    private boolean patch(String name, long timestamp) {
        return opened(row).patch(Write.cell(ROW, name, timestamp, "").entry(), 8);
    }

    private CachedRow copyOfRow() {
        var copy = new CachedRow();
        int length = row.bytes().length();
        System.arraycopy(row.bytes().array(), 0, copy.reserve(length), 0, length);
        return opened(copy);
    }

    private static CachedRow opened(CachedRow record) {
        assertThat(record.open(GENERATION, Write.bytes(ROW), ROW_BYTES)).isTrue();
        return record;
    }

    private static byte[] bound(Random random) {
        return Write.bytes(ROW + BOUNDS.get(random.nextInt(BOUNDS.size())));
    }
}
