package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.io.BufferedInputStream;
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
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The characters of a file or a pipe, plain or gzipped. A byte order mark overrides the encoding, and is left out. */
public final class TextFile implements AutoCloseable {
    /**
     * Stands in for bytes that cannot be decoded. Valid text never has half a surrogate pair, and unlike the decoder's
     * exception, which comes a whole buffer early, it shows the very line.
     */
    private static final char UNDECODABLE = 0xdc00;

    private static final int START_CHARS = 1 << 20;

    private final String name;
    private final Charset encoding;
    private final boolean hasByteOrderMark;
    private final BoundedInputStream counted;
    private final long sizeBytes;
    private final Reader reader;
    private boolean gzipped;
    private @Nullable String start;

    public TextFile(Path path, Charset encoding) {
        this(path.toString(), open(path), path.toFile().length(), encoding);
    }

    /** The size is 0 if it is unknown. */
    public TextFile(String name, InputStream file, long sizeBytes, Charset unmarked) {
        this.name = name;
        this.sizeBytes = sizeBytes;
        try {
            counted = BoundedInputStream.builder().setInputStream(file).get();
            var bytes = new BufferedInputStream(counted);
            bytes.mark(2);
            byte[] magic = bytes.readNBytes(2);
            gzipped = GzipCompressorInputStream.matches(magic, magic.length);
            bytes.reset();
            // The JDK's own gzip reader takes a cut between two members, or rubbish after one, for the end.
            BOMInputStream text = BOMInputStream.builder()
                    .setInputStream(
                            gzipped
                                    ? GzipCompressorInputStream.builder()
                                            .setInputStream(bytes)
                                            .setDecompressConcatenated(true)
                                            .get()
                                    : bytes)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            hasByteOrderMark = text.hasBOM();
            encoding = hasByteOrderMark ? Charset.forName(text.getBOMCharsetName()) : unmarked;
            reader = new InputStreamReader(
                    text,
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

    public String whole(int maxChars) {
        String text = read(maxChars + 1);
        if (text.length() > maxChars) {
            throw new Failure(name + " is longer than " + Text.count(maxChars, "character"));
        }
        requireDecoded(text, 1);
        return text;
    }

    public OptionalDouble fractionRead() {
        return sizeBytes == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.min(1, (double) counted.getCount() / sizeBytes));
    }

    boolean hasByteOrderMark() {
        return hasByteOrderMark;
    }

    /** A quick test, which may also be false of valid text. {@link #requireDecoded} is exact. */
    static boolean isDecoded(String text) {
        return text.indexOf(UNDECODABLE) < 0;
    }

    static String tooLong(int maxChars) {
        return "it is longer than " + Text.count(maxChars, "character")
                + ", or has a quote that is never closed; --max-line raises the limit";
    }

    /** Refuses text from this file, which starts on the given line, if any of its bytes could not be decoded. */
    void requireDecoded(String text, long line) {
        for (int at = text.indexOf(UNDECODABLE); at >= 0; at = text.indexOf(UNDECODABLE, at + 1)) {
            if (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1))) {
                throw new Failure(
                        name,
                        line + lineBreaks(text.substring(0, at)),
                        "the text is not " + encoding
                                + "; name its encoding with --encoding, such as windows-1252, or save the file again as UTF-8 text");
            }
        }
    }

    Failure unreadable(long line, IOException cause) {
        return new Failure(
                name,
                line,
                gzipped ? "the gzip data is cut short or damaged" : "it cannot be read: " + cause.getMessage());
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
        return text.toString();
    }
}
