package io.varve.engine.internal.type;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.error.InvalidInputException;

/**
 * A stored type, as bytes. A value has two forms. Its <em>serialized</em> form is Cassandra's, and is what cells hold
 * and tokens hash. Its <em>key</em> form sorts as unsigned bytes in the type's order, and no key is a prefix of
 * another. {@code toString} is the description that the schema stores.
 */
public sealed interface Encoding permits Scalar, Descending, Composite {
    /** Throws {@link InvalidInputException} unless the bytes are a serialized value. */
    void validate(byte[] serialized, int offset, int length, Utf8Check utf8);

    /** Appends the key of a valid value, and returns the size that limits apply to: its bytes without framing. */
    int toKey(byte[] serialized, int offset, int length, ByteWriter key);

    /** Reads one key, each of whose bytes has been XORed with {@code mask}, and appends its serialized form. */
    void fromKey(ByteReader key, int mask, ByteWriter serialized);

    default Encoding descending() {
        return new Descending(this);
    }
}
