package io.varve.sstable.internal;

import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** LZ4 in native code wherever that loads, and otherwise in Java. Both read what either wrote. */
final class Lz4 {
    static final LZ4Compressor COMPRESSOR;
    static final LZ4SafeDecompressor DECOMPRESSOR;

    static {
        LZ4Factory factory = fastest();
        COMPRESSOR = factory.fastCompressor();
        DECOMPRESSOR = factory.safeDecompressor();
    }

    private Lz4() {}

    /**
     * {@link LZ4Factory#fastestInstance} tries native code only under the system class loader, and so not in Spring
     * Boot or Tomcat. A JVM lets only one loader have a library file, but each loader unpacks a file of its own.
     */
    static LZ4Factory fastest() {
        try {
            return LZ4Factory.nativeInstance();
        } catch (LinkageError | AssertionError | RuntimeException e) {
            // There is no library for this platform, the temporary folder cannot run one, or the JVM denies it.
            return LZ4Factory.safeInstance();
        }
    }
}
