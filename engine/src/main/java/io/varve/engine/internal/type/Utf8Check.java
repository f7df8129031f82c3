package io.varve.engine.internal.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Tests whether bytes are UTF-8 with the JDK's decoder, in buffers that it keeps. One thread at a time. */
public final class Utf8Check {
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final ByteBuffer in = ByteBuffer.allocate(128);
    private final CharBuffer out = CharBuffer.allocate(in.capacity());

    boolean accepts(byte[] bytes, int offset, int length) {
        decoder.reset();
        in.clear();
        for (int done = 0; done < length; in.compact()) {
            int count = Math.min(in.remaining(), length - done);
            in.put(bytes, offset + done, count).flip();
            done += count;
            CoderResult result = decoder.decode(in, out.clear(), done == length);
            if (result.isError()) {
                return false;
            }
        }
        return true;
    }
}
