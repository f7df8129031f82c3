package io.varve.engine.internal.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.commitlog.internal.LogExtent;
import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.entry.Limits;
import io.varve.engine.internal.manifest.StoredFamily.StoredFile;
import io.varve.engine.internal.manifest.StoredFamily.StoredRun;
import io.varve.error.CorruptFileException;
import io.varve.error.UnsupportedFormatException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A manifest as bytes. Fixed-width numbers are little-endian, and other numbers are varints. Text, bytes and lists
 * follow their length.
 *
 * <pre>
 * manifest = "VARVEMAN" version:4 body crc32c:4            the checksum covers all before it
 * body     = nextFamilyId nextFileId highestTimestamp:8 log list(keyspace) list(family)
 * log      = logId:8 firstSegment nextSegment firstSequence
 * family   = id keyspace name shape rowType nameType valueType settings flushedSequence list(run)
 * settings = tokenOrder versions graceMillis defaultTtlMillis minRuns maxRuns list(key value)
 * run      = id list(fileId sizeBytes fingerprint:8 from)
 * </pre>
 *
 * Every later version keeps the first line, so that a newer file is told from a damaged one.
 */
public final class ManifestFormat {
    private static final long MAGIC = Bytes.getLong("VARVEMAN".getBytes(UTF_8), 0);
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 12;
    private static final List<Schema.Shape> SHAPES =
            List.of(Schema.Shape.STANDARD, Schema.Shape.SUPER, Schema.Shape.KEY_VALUE);

    private ManifestFormat() {}

    public static byte[] encode(Manifest manifest) {
        ByteWriter out = new ByteWriter(1024).putLong(MAGIC).putInt(VERSION);
        out.putVarint(manifest.nextFamilyId()).putVarint(manifest.nextFileId()).putLong(manifest.highestTimestamp());
        LogExtent log = manifest.log();
        out.putLong(log.logId());
        out.putVarint(log.firstSegment()).putVarint(log.nextSegment()).putVarint(log.firstSequence());
        putList(out, manifest.keyspaces(), keyspace -> putText(out, keyspace));
        putList(out, manifest.families().values(), family -> putFamily(out, family));
        return out.putInt(Bytes.crc32c(out.array(), 0, out.length())).toArray();
    }

    public static Manifest decode(byte[] bytes, Path file) {
        int end = bytes.length - Integer.BYTES;
        if (end < HEADER_BYTES || !hasMagic(bytes)) {
            throw new CorruptFileException(file, 0, "it does not start as a Varve manifest does");
        }
        if (Bytes.crc32c(bytes, 0, end) != Bytes.getInt(bytes, end)) {
            throw new CorruptFileException(file, "the manifest's checksum does not match its contents");
        }
        int version = Bytes.getInt(bytes, Long.BYTES);
        if (version != VERSION) {
            throw new UnsupportedFormatException(file + " has format version " + version
                    + ", and this Varve reads only " + VERSION + ". Open it with a newer Varve.");
        }
        ByteReader in = new ByteReader().wrap(bytes, HEADER_BYTES, end - HEADER_BYTES);
        try {
            return getBody(in);
        } catch (MalformedException e) {
            throw new CorruptFileException(file, in.position(), String.valueOf(e.getMessage()));
        }
    }

    static boolean hasMagic(byte[] bytes) {
        return bytes.length >= Long.BYTES && Bytes.getLong(bytes, 0) == MAGIC;
    }

    private static Manifest getBody(ByteReader in) {
        var manifest = new Manifest();
        manifest.raise(in.getSize(), getCount(in), in.getLong());
        long logId = in.getLong();
        long firstSegment = getCount(in);
        long nextSegment = getCount(in);
        long firstSequence = getCount(in);
        require(firstSegment > 0 && firstSegment <= nextSegment && firstSequence > 0, "log extent");
        manifest.log(new LogExtent(logId, firstSegment, nextSegment, firstSequence));
        manifest.keyspaces().addAll(getList(in, () -> getText(in)));
        for (StoredFamily family : getList(in, () -> getFamily(in))) {
            require(
                    family.id() < manifest.nextFamilyId()
                            && !manifest.families().containsKey(family.id()),
                    "family id");
            requireIssued(family.runs().stream().map(StoredRun::id).toList(), manifest, "run id");
            requireIssued(
                    family.runs().stream()
                            .flatMap(run -> run.files().stream())
                            .map(StoredFile::id)
                            .toList(),
                    manifest,
                    "file id");
            manifest.put(family);
        }
        require(in.remaining() == 0, "length");
        return manifest;
    }

    /** An id that came twice would have a flush overwrite a live file, or a merge delete one. */
    private static void requireIssued(List<Long> ids, Manifest manifest, String field) {
        require(ids.stream().filter(id -> id < manifest.nextFileId()).distinct().count() == ids.size(), field);
    }

    private static void putFamily(ByteWriter out, StoredFamily family) {
        Schema schema = family.schema();
        out.putVarint(family.id());
        putText(out, schema.keyspace(), schema.name());
        out.putVarint(SHAPES.indexOf(schema.shape()));
        putText(out, schema.rowType(), schema.nameType(), schema.valueType());
        putSettings(out, schema.settings());
        out.putVarint(family.flushedSequence());
        putList(out, family.runs(), run -> {
            out.putVarint(run.id());
            putList(out, run.files(), file -> putFile(out, file));
        });
    }

    private static void putFile(ByteWriter out, StoredFile file) {
        out.putVarint(file.id()).putVarint(file.sizeBytes());
        out.putLong(file.fingerprint()).putSized(file.from());
    }

    private static StoredFamily getFamily(ByteReader in) {
        int id = in.getSize();
        var schema = new Schema(
                getText(in), getText(in), getShape(in), getText(in), getText(in), getText(in), getSettings(in));
        return new StoredFamily(id, schema, getCount(in), getList(in, () -> getRun(in)));
    }

    private static Schema.Shape getShape(ByteReader in) {
        int shape = in.getSize();
        require(shape < SHAPES.size(), "shape");
        return SHAPES.get(shape);
    }

    private static StoredRun getRun(ByteReader in) {
        var run = new StoredRun(getCount(in), getList(in, () -> getFile(in)));
        require(!run.files().isEmpty(), "run");
        return run;
    }

    private static StoredFile getFile(ByteReader in) {
        return new StoredFile(getCount(in), getCount(in), in.getLong(), in.getSized());
    }

    private static void putSettings(ByteWriter out, Settings settings) {
        out.putVarint(settings.tokenOrder() ? 1 : 0).putVarint(settings.versions());
        out.putVarint(settings.graceMillis()).putVarint(settings.defaultTtlMillis());
        out.putVarint(settings.minRuns()).putVarint(settings.maxRuns());
        putList(out, settings.properties().entrySet(), entry -> putText(out, entry.getKey(), entry.getValue()));
    }

    private static Settings getSettings(ByteReader in) {
        var settings = new Settings(
                in.getSize() != 0, in.getSize(), getCount(in), getCount(in), in.getSize(), in.getSize(), getMap(in));
        require(settings.versions() >= 1 && settings.versions() <= Limits.VERSIONS, "number of versions");
        require(settings.defaultTtlMillis() <= Limits.TTL_MILLIS, "default TTL");
        require(settings.minRuns() >= 2 && settings.minRuns() <= settings.maxRuns(), "compaction threshold");
        return settings;
    }

    private static Map<String, String> getMap(ByteReader in) {
        Map<String, String> map = new HashMap<>();
        for (int left = in.getSize(); left > 0; left--) {
            map.put(getText(in), getText(in));
        }
        return map;
    }

    private static <T> void putList(ByteWriter out, Collection<T> items, Consumer<T> putItem) {
        out.putVarint(items.size());
        items.forEach(putItem);
    }

    private static <T> List<T> getList(ByteReader in, Supplier<T> getItem) {
        List<T> items = new ArrayList<>();
        for (int left = in.getSize(); left > 0; left--) {
            items.add(getItem.get());
        }
        return items;
    }

    private static void putText(ByteWriter out, String... texts) {
        for (String text : texts) {
            out.putSized(text.getBytes(UTF_8));
        }
    }

    private static String getText(ByteReader in) {
        return new String(in.getSized(), UTF_8);
    }

    private static long getCount(ByteReader in) {
        long count = in.getVarint();
        require(count >= 0, "number");
        return count;
    }

    private static void require(boolean possible, String field) {
        if (!possible) {
            throw new MalformedException("the manifest has an impossible " + field);
        }
    }
}
