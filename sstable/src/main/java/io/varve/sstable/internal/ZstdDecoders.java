package io.varve.sstable.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.nio.file.Path;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The idle zstd decoders of a set of files. Thread-safe.
 *
 * <p>Making a decoder costs about as much as decoding a block, and each holds some 100 KB of native memory. So files
 * share a few, which are freed when the last of the files closes.
 */
public final class ZstdDecoders {
    private final int maxIdle = 2 * Runtime.getRuntime().availableProcessors();

    @GuardedBy("this")
    private final ArrayDeque<ZstdDecoder> idle = new ArrayDeque<>();

    @GuardedBy("this")
    private int openFiles;

    public ZstdDecoders() {}

    synchronized void fileOpened() {
        openFiles++;
    }

    synchronized void fileClosed() {
        assert openFiles > 0;
        openFiles--;
        while (openFiles == 0 && !idle.isEmpty()) {
            idle.pop().close();
        }
    }

    /** The caller must {@link #giveBack} the decoder. */
    ZstdDecoder take(Path file) {
        ZstdDecoder decoder = poll();
        if (decoder != null) {
            return decoder;
        }
        Codec.ZSTD.requireLibrary(file);
        return new ZstdDecoder();
    }

    synchronized void giveBack(ZstdDecoder decoder) {
        if (openFiles > 0 && idle.size() < maxIdle) {
            idle.push(decoder);
        } else {
            decoder.close();
        }
    }

    private synchronized @Nullable ZstdDecoder poll() {
        return idle.poll();
    }
}
