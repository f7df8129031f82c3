package io.varve.cli.internal.text;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;

/** A file that gets its name only once it is whole, and never replaces another. It is gzipped if its name says so. */
public final class NewFile implements AutoCloseable {
    private final Path path;
    private final Path partial;
    private final FileOutputStream bytes;
    private final OutputStream stream;
    private final Output out;

    public NewFile(Path path) {
        this.path = path;
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure(path + " exists already; remove it, or choose another name");
        }
        try {
            // A temporary file is its owner's alone from the start.
            partial = Files.createTempFile(path.toAbsolutePath().getParent(), ".varve-", ".partial");
            partial.toFile().deleteOnExit();
            bytes = new FileOutputStream(partial.toFile());
            stream = path.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes;
        } catch (IOException e) {
            throw unwritable(e);
        }
        out = new Output(stream);
    }

    public Output out() {
        return out;
    }

    /** Ends the content, and puts it on the disk. */
    public void sync() {
        out.flush();
        try {
            if (stream instanceof GZIPOutputStream zipped) {
                zipped.finish();
            }
            bytes.getChannel().force(true); // On macOS, only this kind of sync reaches the drive.
            stream.close();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Gives it its name, after {@link #sync}. */
    public void publish() {
        try {
            Files.move(partial, path);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Leaves nothing behind unless it was published. */
    @Override
    public void close() {
        IOUtils.closeQuietly(stream);
        partial.toFile().delete();
    }

    private Failure unwritable(IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "its directory does not exist"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new Failure("cannot write " + path + ": " + reason);
    }
}
