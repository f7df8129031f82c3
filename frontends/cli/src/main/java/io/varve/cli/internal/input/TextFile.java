package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The characters of a file or a pipe, plain or gzipped. */
public final class TextFile implements AutoCloseable {
    /**
     * Stands in for bytes that cannot be decoded. Valid text never has half a surrogate pair, and unlike the decoder's
     * exception, which comes a whole buffer early, it shows the very line.
     */
    private static final char UNDECODABLE = 0xdc00;

    private static final int START_CHARS = 1 << 20;

    private final String name;
    private final Charset encoding;
    private final BoundedInputStream counted;
    private final long sizeBytes;
    private final Reader reader;
    private boolean gzipped;
    private @Nullable String start;

    public TextFile(Path path, Charset encoding) {
        this(path.toString(), open(path), path.toFile().length(), encoding);
    }

    /** The size is 0 if it is unknown. */
    public TextFile(String name, InputStream file, long sizeBytes, Charset encoding) {
        this.name = name;
        this.encoding = encoding;
        this.sizeBytes = sizeBytes;
        try {
            counted = BoundedInputStream.builder().setInputStream(file).get();
            var bytes = new BufferedInputStream(counted);
            bytes.mark(2);
            byte[] magic = bytes.readNBytes(2);
            gzipped = GzipCompressorInputStream.matches(magic, magic.length);
            bytes.reset();
            // The JDK's own gzip reader takes a cut between two members, or rubbish after one, for the end.
            reader = new InputStreamReader(
                    gzipped
                            ? GzipCompressorInputStream.builder()
                                    .setInputStream(bytes)
                                    .setDecompressConcatenated(true)
                                    .get()
                            : bytes,
                    encoding.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(UNDECODABLE)));
        } catch (IOException e) {
            IOUtils.closeQuietly(file);
            throw unreadable(1, e);
        }
    }

    public static InputStream open(Path path) {
        try {
            return new FileInputStream(path.toFile());
        } catch (IOException e) {
            throw new Failure("cannot read " + e.getMessage());
        }
    }

    public String name() {
        return name;
    }

    /** The first million characters or so, in which to look for a header. */
    String start() {
        if (start == null) {
            start = read(START_CHARS);
        }
        return start;
    }

    /** All from an offset in the {@link #start} on. */
    Reader from(int offset) throws IOException {
        var rest = new PushbackReader(reader, start().length() + 1);
        rest.unread(start().substring(offset).toCharArray());
        return rest;
    }

    /** The whole text, without a byte order mark, and with each line ending in LF. */
    public String whole(int maxChars) {
        String text = read(maxChars + 1);
        if (text.length() > maxChars) {
            throw new Failure(name + " is longer than " + Text.count(maxChars, "character"));
        }
        requireDecoded(text, 1);
        return text.replaceFirst("^\\ufeff+", "").replaceAll("\r\n?", "\n");
    }

    public OptionalDouble fractionRead() {
        return sizeBytes == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.min(1, (double) counted.getCount() / sizeBytes));
    }

    /** Refuses text from this file, which starts on the given line, if any of its bytes could not be decoded. */
    void requireDecoded(String text, long line) {
        for (int at = text.indexOf(UNDECODABLE); at >= 0; at = text.indexOf(UNDECODABLE, at + 1)) {
            if (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1))) {
                if (name.matches("(?is).*\\.(xls[xmb]?|ods|numbers)")) {
                    throw new Failure(name + " is a workbook, not text; save its sheet as CSV");
                }
                throw otherEncoding(line + lineBreaks(text.substring(0, at)));
            }
        }
    }

    Failure unreadable(long line, IOException cause) {
        if (!gzipped) {
            return new Failure(name, line, "it cannot be read: " + cause.getMessage());
        }
        boolean cut = cause instanceof EOFException
                || String.valueOf(cause.getMessage()).contains("Truncated");
        return new Failure(
                name,
                line,
                cut
                        ? "the gzip data is cut short"
                        : "the gzip data is damaged, perhaps in earlier lines too (" + cause.getMessage() + ")");
    }

    static long lineBreaks(String text) {
        return (text + ".").lines().count() - 1;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(reader);
    }

    private String read(int maxChars) {
        var text = new StringWriter();
        try {
            IOUtils.copyLarge(reader, text, 0, maxChars);
        } catch (IOException e) {
            throw unreadable(lineBreaks(text.toString()) + 1, e);
        }
        if (text.getBuffer().lastIndexOf("\0", 1) >= 0) { // UTF-16 without its mark is valid UTF-8, but not text.
            throw otherEncoding(1);
        }
        return text.toString();
    }

    private Failure otherEncoding(long line) {
        return new Failure(
                name,
                line,
                "the text is not " + encoding
                        + "; name its encoding with --encoding, such as windows-1252, UTF-16 or UTF-16LE");
    }
}
