package io.varve.server.internal.wire;

import java.nio.ByteBuffer;

/**
 * A request, as it arrived.
 *
 * @param limit the most bytes that its body may have once it is decompressed
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
public record Frame(int flags, int stream, Opcode opcode, byte[] bytes, int limit) {
    static final int VERSION = 4;
    static final int RESPONSE = 0x80;
    static final int HEADER_BYTES = 9;
    static final int COMPRESSED = 0x01;
    private static final int CUSTOM_PAYLOAD = 0x04;

    /** What it takes once it is open. A length that is out of range costs nothing, as it will be refused. */
    public int memoryBytes() {
        int plain = (flags & COMPRESSED) == 0 ? 0 : Lz4.plainLength(bytes);
        return bytes.length + (plain < 0 || plain > limit ? 0 : plain);
    }

    /** The message in it. A custom payload is passed over, as Cassandra does by default. */
    public Body open(boolean lz4) {
        boolean compressed = (flags & COMPRESSED) != 0;
        if (compressed && !lz4) {
            throw Refusal.protocol("the frame is compressed, but STARTUP chose no compression");
        }
        var body = new Body(ByteBuffer.wrap(compressed ? Lz4.decompress(bytes, limit) : bytes));
        for (int entries = (flags & CUSTOM_PAYLOAD) == 0 ? 0 : body.getShort(); entries > 0; entries--) {
            body.getString();
            body.getBytes();
        }
        return body;
    }
}
