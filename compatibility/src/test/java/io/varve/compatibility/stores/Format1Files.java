package io.varve.compatibility.stores;

import io.varve.compatibility.Folders;
import io.varve.core.internal.system.LocalDisk;
import io.varve.engine.internal.manifest.StoreDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.zip.CRC32C;

/** Looks into a store for what no read can show. */
final class Format1Files {
    enum Block {
        RAW,
        COMPRESSED
    }

    private static final int STORED_LENGTH = 8;
    private static final int RAW_LENGTH = 12;
    private static final int FRAME_HEADER = 16;

    private Format1Files() {}

    /** How many files a merge has read in part. */
    static long restrictedFiles(Path store) {
        var directory = new StoreDirectory(new LocalDisk(), store);
        return directory.read(directory.manifest()).families().values().stream()
                .flatMap(family -> family.runs().stream())
                .flatMap(run -> run.files().stream())
                .filter(file -> file.from().length > 0)
                .count();
    }

    static long checksum(Path store) throws IOException {
        var checksum = new CRC32C();
        for (Path file : Folders.files(store, "")) {
            checksum.update(Files.readAllBytes(file));
        }
        return checksum.getValue();
    }

    /** Walks each SSTable's frames, up to the empty one that ends its blocks. */
    static Set<Block> blocks(Path store) throws IOException {
        Set<Block> found = EnumSet.noneOf(Block.class);
        for (Path file : Folders.files(store, ".sst")) {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
            for (int at = 0; bytes.getInt(at + RAW_LENGTH) > 0; ) {
                int stored = bytes.getInt(at + STORED_LENGTH);
                found.add(stored == bytes.getInt(at + RAW_LENGTH) ? Block.RAW : Block.COMPRESSED);
                at += FRAME_HEADER + stored;
            }
        }
        return found;
    }
}
