package io.varve.core.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.testkit.Write;
import java.util.Arrays;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class VersionsProperties {
    @Property(tries = 300, seed = "1")
    void theNewestVersionSortsFirst(@ForAll long a, @ForAll long b) {
        assertThat(Integer.signum(Arrays.compareUnsigned(version(a), version(b))))
                .isEqualTo(Long.compare(b, a));
    }

    @Example
    void aColumnIsAKeyWithoutItsVersion() {
        Write cell = Write.cell("0a", "0b", 1, "");
        assertThat(Keys.columnLength(cell.entry(), false)).isEqualTo(3);
        assertThat(Keys.columnLength(cell.versioned().entry(), true)).isEqualTo(3);
    }

    @Example
    void deadVersionsHoldSlotsAndEachColumnStartsAtZero() {
        var slots = new VersionSlots();
        Stream<Write> stream = Stream.of(
                Write.cell("00", "01", 9, ""),
                Write.tombstone("00", "01", 8, 0),
                Write.cell("00", "01", 7, ""),
                Write.cell("00", "0200", 6, ""),
                Write.cell("01", "0200", 5, ""),
                Write.cell("01", "0200", 4, ""));
        assertThat(stream.map(write -> slots.next(write.versioned().entry()))).containsExactly(0, 1, 2, 0, 0, 1);

        slots.reset();
        assertThat(slots.next(Write.cell("01", "0200", 5, "").versioned().entry()))
                .isZero();
    }

    private static byte[] version(long timestamp) {
        var key = new ByteWriter();
        Keys.appendVersion(key, timestamp);
        return key.toArray();
    }
}
