package io.varve.bench.system;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Evicts files from the page cache through GNU dd, which needs no privilege and leaves other files cached. */
public final class PageCache {
    private PageCache() {}

    /** No process may have the files mapped. The system can ignore the request, so check what is read afterwards. */
    public static void evict(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                try (FileChannel channel = FileChannel.open(file)) {
                    channel.force(false); // A dirty page would stay.
                }
                Process dd = new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0")
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                if (dd.onExit().join().exitValue() != 0) {
                    throw new IOException("dd iflag=nocache failed on " + file);
                }
            }
        }
    }
}
