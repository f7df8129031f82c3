package io.varve.core.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.core.internal.bytes.MalformedException;
import io.varve.testkit.Write;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class EntryTest {
    @Test
    void aCellIsDeadFromTheMomentItExpires() {
        Entry cell = Write.expiring("00", "00", 1, 100, 1100, "aa").entry();
        assertThat(cell.isLive(1099)).isTrue();
        assertThat(cell.isLive(1100)).isFalse();
        assertThat(Write.cell("00", "00", 1, "").entry().isLive(Long.MAX_VALUE - 1))
                .isTrue();
    }

    @Test
    void aTombstoneOrExpiredCellIsDeadEvenIfTheClockGoesBack() {
        assertThat(new Entry().set(Kind.TOMBSTONE, 1, 0, 1100).isLive(0)).isFalse();
        assertThat(new Entry().set(Kind.EXPIRED, 1, 100, 1100).isLive(0)).isFalse();
    }

    @Test
    void aBoundarySortsJustBeforeTheCellAtItsKey() {
        Entry cell = Write.cell("00", "05", 1, "").entry();
        assertThat(Entry.comparePositions(boundary("05"), cell)).isNegative();
        assertThat(Entry.comparePositions(cell, boundary("05"))).isPositive();
        assertThat(Entry.comparePositions(boundary("0500"), cell)).isPositive();
        assertThat(Entry.comparePositions(boundary("05"), boundary("05"))).isZero();
    }

    @Test
    void aCopyOutlivesItsSourceAndKeepsNothingOfTheLast() {
        var copy = new EntryCopy();
        Entry source = Write.expiring("0a", "0b", 7, 10, 200, "").entry().setValue(Write.bytes("11223344"), 1, 2);
        assertThat(source).hasToString("0a:010b CELL@7 ttl=10 dead=200 2233");
        copy.copy(source);
        Arrays.fill(source.key(), (byte) 0);
        Arrays.fill(source.value(), (byte) 0);
        assertThat(copy.entry()).hasToString("0a:010b CELL@7 ttl=10 dead=200 2233");

        assertThat(copy.copy(boundary("05"))).hasToString("00:0105 @3/30 -> none");
        assertThat(copy.entry().valueLength()).isZero();
        assertThat(copy.copy(Write.cell("0c", "", 8, "ff").entry())).hasToString("0c:01 CELL@8 ff");
    }

    @Test
    void aDeletionOnlyRisesAndWinsATieWithACell() {
        var deletion = new Deletion();
        assertThat(deletion.covers(Long.MIN_VALUE + 1)).isFalse();
        assertThat(deletion.raise(deletion(5, 50))).isTrue();
        assertThat(deletion.raise(deletion(5, 50))).isFalse();
        assertThat(deletion.raise(4, 99)).isFalse();
        assertThat(deletion.raise(5, 51)).isTrue();
        assertThat(deletion.timeMillis()).isEqualTo(51);
        assertThat(deletion.covers(5)).isTrue();
        assertThat(deletion.covers(6)).isFalse();
        assertThat(deletion.sameAs(deletion(5, 50))).isFalse();
        deletion.clear();
        assertThat(deletion.sameAs(new Deletion())).isTrue();
    }

    private static Entry boundary(String name) {
        return Write.cell("00", name, 0, "").entry().setBoundary(deletion(3, 30), new Deletion());
    }

    private static Deletion deletion(long timestamp, long timeMillis) {
        var deletion = new Deletion();
        deletion.set(timestamp, timeMillis);
        return deletion;
    }

    @Test
    void aKeyTooShortToHaveAVersionIsMalformed() {
        Entry cell = new Entry().setKey(new byte[12], 12, 5);

        assertThat(Keys.columnLength(cell, false)).isEqualTo(12);
        assertThatThrownBy(() -> Keys.columnLength(cell, true)).isInstanceOf(MalformedException.class);
    }
}
