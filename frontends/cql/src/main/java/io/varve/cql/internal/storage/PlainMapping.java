package io.varve.cql.internal.storage;

import static io.varve.cql.internal.Refusals.require;

import io.varve.Slice;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.type.Bytes;
import java.util.Arrays;
import java.util.HexFormat;

/** A family of bytes holds cells as they are. */
final class PlainMapping implements Mapping {
    /**
     * A view may have a row with an empty partition key, which the engine refuses. These bytes stand for it: they hash
     * to the lowest token that a key can have.
     */
    private static final byte[] EMPTY_KEY = HexFormat.of().parseHex("f2ee751874780505dcbe9413b6d6fa8b");

    private final boolean ofView;

    PlainMapping(boolean ofView) {
        this.ofView = ofView;
    }

    static byte[] viewKey(byte[] key) {
        require(!Arrays.equals(key, EMPTY_KEY), "in a view, this one partition key is reserved for the empty one");
        return key.length == 0 ? EMPTY_KEY : key;
    }

    @Override
    public Object toRowKey(byte[] key) {
        return ofView || key.length == 0 ? viewKey(key) : key;
    }

    @Override
    public byte[] fromRowKey(Object rowKey) {
        return ofView && Arrays.equals((byte[]) rowKey, EMPTY_KEY) ? Bytes.EMPTY : (byte[]) rowKey;
    }

    @Override
    public Object toName(byte[] name) {
        return name;
    }

    @Override
    public byte[] fromName(Object name) {
        return (byte[]) name;
    }

    @Override
    public Object toValue(byte[] name, byte[] value) {
        return value;
    }

    @Override
    public byte[] fromValue(byte[] name, Object value) {
        return (byte[]) value;
    }

    @Override
    public Slice<Object> toSlice(Range range) {
        return Slice.<Object>from(withinLimit(range.from())).andBefore(withinLimit(range.to()));
    }

    @Override
    public boolean isExact() {
        return true;
    }

    /** A bound that the engine takes, and that parts all the names which can be stored as this one does. */
    private static byte[] withinLimit(byte[] bound) {
        return bound.length <= Limits.KEY_BYTES ? bound : Bytes.successor(Arrays.copyOf(bound, Limits.KEY_BYTES));
    }
}
