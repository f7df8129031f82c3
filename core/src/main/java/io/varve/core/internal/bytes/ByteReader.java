package io.varve.core.internal.bytes;

import java.util.Arrays;

/** A reusable reader over part of an array. Reading past that part throws {@link MalformedException}. */
public final class ByteReader {
    private byte[] bytes = Bytes.EMPTY;
    private int position;
    private int end;

    public ByteReader wrap(byte[] source) {
        return wrap(source, 0, source.length);
    }

    public ByteReader wrap(byte[] source, int offset, int length) {
        if (bytes != source) {
            bytes = source;
        }
        position = offset;
        end = offset + length;
        return this;
    }

    public byte[] array() {
        return bytes;
    }

    /** The offset in {@link #array} of the next byte. */
    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    /** Passes over {@code count} bytes, and returns their offset in {@link #array}. */
    public int skip(int count) {
        if (count < 0 || count > end - position) {
            throw overrun(count);
        }
        position += count;
        return position - count;
    }

    /** One byte, from 0 to 255. */
    public int getByte() {
        if (position >= end) {
            throw overrun(1);
        }
        return bytes[position++] & 0xff;
    }

    public int getInt() {
        return Bytes.getInt(bytes, skip(Integer.BYTES));
    }

    public long getLong() {
        return Bytes.getLong(bytes, skip(Long.BYTES));
    }

    public int getIntBigEndian() {
        return Integer.reverseBytes(getInt());
    }

    public long getLongBigEndian() {
        return Long.reverseBytes(getLong());
    }

    public long getVarint() {
        if (bytes.length - position >= Long.BYTES) {
            // Lengths vary from one number to the next, so a loop over the bytes would be mispredicted.
            long word = Bytes.getLong(bytes, position);
            long lastBytes = ~word & 0x8080808080808080L;
            if (lastBytes != 0) {
                skip(Long.numberOfTrailingZeros(lastBytes) / Byte.SIZE + 1);
                return joinSevens(word & (lastBytes ^ (lastBytes - 1)));
            }
        }
        return getVarintByBytes();
    }

    public long getSignedVarint() {
        long zigzag = getVarint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** A varint that must be a non-negative {@code int}, such as a length or a count. */
    public int getSize() {
        return position < end && bytes[position] >= 0 ? bytes[position++] : getLongSize();
    }

    /** A copy of the next {@code count} bytes. */
    public byte[] get(int count) {
        int offset = skip(count);
        return Arrays.copyOfRange(bytes, offset, offset + count);
    }

    public byte[] getSized() {
        return get(getSize());
    }

    private long getVarintByBytes() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = getByte();
            if (shift == Long.SIZE - 1 && next > 1) {
                throw new MalformedException("a varint has more than 64 bits");
            }
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80) {
                return value;
            }
        }
    }

    /** Packs the low seven bits of each byte together. */
    private static long joinSevens(long word) {
        long pairs = (word & 0x007f007f007f007fL) | ((word & 0x7f007f007f007f00L) >>> 1);
        long quads = (pairs & 0x00003fff00003fffL) | ((pairs & 0x3fff00003fff0000L) >>> 2);
        return (quads & 0x000000000fffffffL) | ((quads & 0x0fffffff00000000L) >>> 4);
    }

    private int getLongSize() {
        long size = getVarint();
        if (size < 0 || size > Integer.MAX_VALUE) {
            throw new MalformedException("a size of " + Long.toUnsignedString(size) + " is impossible");
        }
        return (int) size;
    }

    private MalformedException overrun(int count) {
        return new MalformedException("a field of " + count + " bytes overruns the " + remaining() + " that remain");
    }
}
