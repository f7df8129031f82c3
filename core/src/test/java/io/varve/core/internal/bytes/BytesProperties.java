package io.varve.core.internal.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BytesProperties {
    @Property(tries = 300, seed = "1")
    void whatIsWrittenIsReadBack(
            @ForAll @IntRange(max = 70) int capacity, @ForAll long wide, @ForAll int narrow, @ForAll byte[] blob) {
        ByteWriter out = new ByteWriter(capacity)
                .putVarint(wide)
                .putByte(narrow)
                .putSignedVarint(wide)
                .putInt(narrow)
                .putSized(blob)
                .putLong(wide)
                .putIntBigEndian(narrow)
                .putLongBigEndian(wide)
                .put(blob);

        ByteReader in = new ByteReader().wrap(out.toArray());
        assertThat(in.getVarint()).isEqualTo(wide);
        assertThat(in.getByte()).isEqualTo(narrow & 0xff);
        assertThat(in.getSignedVarint()).isEqualTo(wide);
        assertThat(in.getInt()).isEqualTo(narrow);
        assertThat(in.getSized()).isEqualTo(blob);
        assertThat(in.getLong()).isEqualTo(wide);
        assertThat(in.getIntBigEndian()).isEqualTo(narrow);
        assertThat(in.getLongBigEndian()).isEqualTo(wide);
        assertThat(in.get(blob.length)).isEqualTo(blob);
        assertThat(in.remaining()).isZero();
    }
}
