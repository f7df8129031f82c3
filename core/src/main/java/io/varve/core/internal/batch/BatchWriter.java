package io.varve.core.internal.batch;

import static io.varve.core.internal.batch.BatchFormat.ACTION_MASK;
import static io.varve.core.internal.batch.BatchFormat.BASE_TIMESTAMP_OFFSET;
import static io.varve.core.internal.batch.BatchFormat.COMMIT_TIME_OFFSET;
import static io.varve.core.internal.batch.BatchFormat.DELETE;
import static io.varve.core.internal.batch.BatchFormat.DELETE_RANGE;
import static io.varve.core.internal.batch.BatchFormat.HAS_EXPIRY;
import static io.varve.core.internal.batch.BatchFormat.HAS_STEP;
import static io.varve.core.internal.batch.BatchFormat.HAS_TTL;
import static io.varve.core.internal.batch.BatchFormat.HEADER_BYTES;
import static io.varve.core.internal.batch.BatchFormat.OWN_TIMESTAMP;
import static io.varve.core.internal.batch.BatchFormat.PUT;
import static io.varve.core.internal.batch.BatchFormat.PUT_GROUP;
import static io.varve.core.internal.batch.BatchFormat.VERSIONED;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.collect.LongList;
import io.varve.core.internal.entry.Deletion;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.core.internal.entry.Limits;
import io.varve.error.InvalidInputException;
import java.util.Objects;

/** Encodes a batch, once. Reusable, by one thread at a time. An operation that is refused leaves it unchanged. */
public final class BatchWriter {
    /** In place of a timestamp: the commit assigns one. */
    public static final long ASSIGNED = Deletion.NO_TIMESTAMP;

    private static final int MAX_OPERATION_OVERHEAD_BYTES = 32;
    private static final long NOT_FIXED = Long.MIN_VALUE;

    private ByteWriter bytes = new ByteWriter(256);
    private final LongList families = new LongList();
    private final LongList assignedRowHashes = new LongList();

    private final PendingGroup pending = new PendingGroup();

    /** The most that the pending cells may add to the batch, as they do if they make no group. */
    private int pendingBytes;

    // Of the last operation.
    private final ByteWriter lastKey = new ByteWriter();
    private int lastFamily;

    /** Zero unless the last operation put its row among the assigned ones. */
    private int lastAssignedRowLength;

    /** Whether keys have only ascended, with no range among them. Then no two operations touch one cell. */
    private boolean ascending;

    private boolean hasSteps;
    private boolean assignsAcrossRows;
    private long fixedTimeMillis;

    public BatchWriter() {
        clear();
    }

    public void clear() {
        clearOperations();
        fixedTimeMillis = NOT_FIXED;
    }

    /** Gives its operations away, and goes on with a new buffer of this capacity. A time that was fixed stays. */
    public Chunk takeOperations(int capacity) {
        closeGroup();
        var chunk = new Chunk(bytes, ascending);
        bytes = new ByteWriter(capacity);
        clearOperations();
        return chunk;
    }

    private void clearOperations() {
        bytes.clear().extend(HEADER_BYTES);
        pending.clear();
        pendingBytes = 0;
        families.clear();
        lastFamily = -1;
        assignedRowHashes.clear();
        lastKey.clear();
        lastAssignedRowLength = 0;
        ascending = true;
        hasSteps = false;
        assignsAcrossRows = false;
    }

    /** Adds a cell, in one {@link Group} with its neighbours of the same row where it can. */
    @NotInlined
    public void put(Target target, long timestamp, long ttlMillis, byte[] value, int valueLength) {
        if (!PendingGroup.mayHold(target, valueLength) || target.rowLength() > 2 * Limits.NAME_BYTES) {
            putAlone(target, timestamp, ttlMillis, value, valueLength);
            return;
        }
        if (!pending.accepts(target, timestamp, ttlMillis, valueLength)) {
            requireAtMost(Limits.TTL_MILLIS, ttlMillis, "a TTL in milliseconds");
            closeGroup();
            pending.start(target, timestamp, ttlMillis);
        }
        requireRoom(target, valueLength);
        // All but the first share their row with the one before.
        int keyBytes = target.key().length() - (pending.count() > 0 ? target.rowLength() : 0);
        pendingBytes += MAX_OPERATION_OVERHEAD_BYTES + keyBytes + valueLength;
        pending.add(target, value, valueLength);
    }

    /** Adds a cell as an operation of its own. Its key is a column, without a version. */
    @NotInlined
    public void putAlone(Target target, long timestamp, long ttlMillis, byte[] value, int valueLength) {
        requireAtMost(Limits.VALUE_BYTES, valueLength, "a value's length");
        requireAtMost(Limits.TTL_MILLIS, ttlMillis, "a TTL in milliseconds");
        begin(ttlMillis > 0 ? PUT | HAS_TTL : PUT, target, timestamp, ttlMillis, valueLength);
        bytes.put(value, 0, valueLength);
    }

    /** Adds a cell that expires at a time of its own, whenever the batch is committed. */
    public void putUntil(Target target, long timestamp, long expiryMillis, byte[] value, int valueLength) {
        requireAtMost(Limits.VALUE_BYTES, valueLength, "a value's length");
        begin(PUT | HAS_EXPIRY, target, timestamp, expiryMillis, valueLength);
        bytes.put(value, 0, valueLength);
    }

    /** Adds a tombstone: for the column or, in a family with versions, for its version at the timestamp. */
    public void delete(Target target, long timestamp) {
        begin(DELETE, target, timestamp, 0, 0);
    }

    /** Adds the deletion of a range within one row. */
    public void deleteRange(int family, KeyRange range, long timestamp) {
        assert range.rowLength() > 0 && !range.isEmpty();
        var start = new Target().start(family, false);
        start.key().put(range.from());
        start.rowLength(range.rowLength());
        byte[] end = Objects.requireNonNull(range.to());
        requireAtMost(Limits.KEY_BYTES, end.length, "an encoded key's length");
        int tailLength = end.length - range.rowLength();
        begin(DELETE_RANGE, start, timestamp, 0, tailLength);
        bytes.put(end, range.rowLength(), tailLength);
    }

    /** Adds the deletion of all rows in a range whose bounds lie between rows. An empty range adds nothing. */
    public void deleteRows(int family, KeyRange range, long timestamp) {
        KeyRange rows = range.intersect(KeyRange.of(Keys.BELOW_ALL_ROWS, null));
        if (rows.isEmpty()) {
            return;
        }
        var start = new Target().start(family, false);
        start.key().put(rows.from());
        byte[] end = Objects.requireNonNullElse(rows.to(), Bytes.EMPTY);
        requireAtMost(Limits.KEY_BYTES, end.length, "an encoded key's length");
        begin(DELETE_RANGE, start, timestamp, 0, end.length);
        bytes.put(end);
        assignsAcrossRows |= timestamp == ASSIGNED;
    }

    /** Runs calls that add operations. If they throw, it takes back those that they had added. */
    public void addAllOrNone(Runnable calls) {
        closeGroup();
        int length = bytes.length();
        int familyCount = families.size();
        int rowCount = assignedRowHashes.size();
        boolean acrossRows = assignsAcrossRows;
        try {
            calls.run();
        } catch (RuntimeException | Error e) {
            pending.clear();
            pendingBytes = 0;
            assignsAcrossRows = acrossRows;
            if (bytes.length() > length) {
                takeBack(length, familyCount, rowCount);
            }
            throw e;
        }
    }

    public boolean isEmpty() {
        return bytes.length() == HEADER_BYTES && pending.count() == 0;
    }

    /** No less than its length once it is ended. */
    public int sizeBytes() {
        return bytes.length() + pendingBytes;
    }

    /** Reads what it holds now, as if it were stamped with this timestamp and time. */
    public BatchReader read(long baseTimestamp, long timeMillis) {
        closeGroup();
        return new Chunk(bytes, ascending).read(baseTimestamp, timeMillis);
    }

    /** Lets a reader that {@link #read} gave go on to the operations that have been added since. */
    public void readOn(BatchReader reader) {
        closeGroup();
        reader.extendTo(bytes.array(), bytes.length());
    }

    /** Whether any operation writes to the column's row. It reads them all. */
    public boolean writesRowOf(Target column) {
        for (BatchReader operations = read(0, 0); operations.nextOperation(); ) {
            Entry entry = operations.entry();
            if (operations.family() == column.family()
                    && (operations.deletesRows()
                            || Bytes.equal(
                                    entry.key(), entry.rowLength(), column.key().array(), column.rowLength()))) {
                return true;
            }
        }
        return false;
    }

    /** The ids of the families written to, each once. */
    public LongList families() {
        return families;
    }

    /** The hashes of the rows that take an assigned timestamp, perhaps with repeats. */
    public LongList assignedRowHashes() {
        return assignedRowHashes;
    }

    /** Whether a deletion of a range of rows takes an assigned timestamp. No hash stands for those rows. */
    public boolean assignsAcrossRows() {
        return assignsAcrossRows;
    }

    /**
     * Ends the batch for now: only then are its bytes, families and rows complete. It gives each operation the step that
     * keeps program order, and returns the highest step.
     */
    public int orderOperations() {
        closeGroup();
        Bytes.putLong(
                bytes.array(), BASE_TIMESTAMP_OFFSET, 0); // What an earlier stamp left may be no timestamp at all.
        return hasSteps ? ProgramOrder.assignSteps(bytes.array(), bytes.length(), assignsAcrossRows) : 0;
    }

    /** Gives the batch this time in place of that of its commit. */
    public void fixTime(long millis) {
        fixedTimeMillis = millis;
    }

    public void stamp(long baseTimestamp, long commitTimeMillis) {
        Bytes.putLong(bytes.array(), BASE_TIMESTAMP_OFFSET, baseTimestamp);
        Bytes.putLong(bytes.array(), COMMIT_TIME_OFFSET, timeFor(commitTimeMillis));
    }

    /** The time from which its TTLs and grace periods run, if it is committed at this one. */
    public long timeFor(long commitTimeMillis) {
        return fixedTimeMillis == NOT_FIXED ? commitTimeMillis : fixedTimeMillis;
    }

    /** As it was last stamped. */
    public long timeMillis() {
        return Bytes.getLong(bytes.array(), COMMIT_TIME_OFFSET);
    }

    /** As it was last stamped. */
    public long baseTimestamp() {
        return Bytes.getLong(bytes.array(), BASE_TIMESTAMP_OFFSET);
    }

    public byte[] array() {
        return bytes.array();
    }

    public int length() {
        return bytes.length();
    }

    /** The next operation then assumes nothing of the one before it. */
    private void takeBack(int length, int familyCount, int rowCount) {
        bytes.truncate(length);
        families.truncate(familyCount);
        assignedRowHashes.truncate(rowCount);
        lastKey.clear();
        lastFamily = -1;
        lastAssignedRowLength = 0;
        ascending = isEmpty();
    }

    void closeGroup() {
        if (pending.count() > 0) {
            writePending();
            pending.clear();
            pendingBytes = 0;
        }
    }

    @NotInlined
    private void writePending() {
        int ttlFlag = pending.ttlMillis() > 0 ? HAS_TTL : 0;
        if (pending.count() > 1 && pending.sort()) {
            Target least = pending.leastColumn();
            writeHead(PUT_GROUP | ttlFlag, least, pending.timestamp(), pending.ttlMillis(), pending.packedBytes());
            pending.writePacked(bytes);
            pending.writeGreatestName(lastKey);
            return;
        }
        for (int cell = 0; cell < pending.count(); cell++) {
            writeHead(
                    PUT | ttlFlag,
                    pending.column(cell),
                    pending.timestamp(),
                    pending.ttlMillis(),
                    pending.valueLength(cell));
            pending.writeValue(cell, bytes);
        }
    }

    private void begin(int action, Target target, long timestamp, long lifeMillis, int tailLength) {
        requireAtMost(Limits.KEY_BYTES - Keys.VERSION_BYTES, target.key().length(), "an encoded key's length");
        closeGroup();
        requireRoom(target, tailLength);
        writeHead(action, target, timestamp, lifeMillis, tailLength);
    }

    private void requireRoom(Target target, int tailLength) {
        ByteWriter key = target.key();
        if ((long) bytes.length() + pendingBytes + MAX_OPERATION_OVERHEAD_BYTES + key.length() + tailLength
                > Limits.BATCH_BYTES) {
            throw new InvalidInputException("a log record would pass its limit of " + Limits.BATCH_BYTES
                    + " bytes; commit the batch in smaller parts");
        }
    }

    /** @param lifeMillis the TTL or the expiry, if a flag beside the action says that it has one */
    @NotInlined
    private void writeHead(int action, Target target, long timestamp, long lifeMillis, int tailLength) {
        ByteWriter key = target.key();
        int shared = Bytes.sharedLength(key.array(), 0, key.length(), lastKey.array(), 0, lastKey.length());
        ascending &= target.family() == lastFamily ? ascends(key, shared) : target.family() > lastFamily;
        int keyLength = (action & ACTION_MASK) == PUT_GROUP ? target.rowLength() : key.length();
        shared = Math.min(shared, keyLength);
        int suffixLength = keyLength - shared;
        int flags = action | (target.versioned() ? VERSIONED : 0);
        if (timestamp != ASSIGNED) {
            bytes.putByte(flags | OWN_TIMESTAMP).putLong(timestamp);
        } else if (ascending) {
            bytes.putByte(flags);
        } else {
            bytes.putByte(flags | HAS_STEP).putInt(0);
            hasSteps = true;
        }
        bytes.putSize(target.family());
        if ((flags & HAS_TTL) != 0) {
            bytes.putVarint(lifeMillis);
        } else if ((flags & HAS_EXPIRY) != 0) {
            bytes.putSignedVarint(lifeMillis);
        }
        bytes.putSize(target.rowLength()).putSize(shared).putSize(suffixLength);
        bytes.put(key.array(), shared, suffixLength).putSize(tailLength);

        ascending &= action != DELETE_RANGE; // Any later key may fall in the range.
        lastKey.truncate(shared).put(key.array(), shared, suffixLength);
        note(target, shared, timestamp == ASSIGNED);
    }

    /** What {@link BatchReader} refuses must never reach the log, where it would stop every replay. */
    private static void requireAtMost(long limit, long actual, String what) {
        if (actual > limit) {
            throw new InvalidInputException(what + " is " + actual + ", and the limit is " + limit);
        }
    }

    private boolean ascends(ByteWriter key, int shared) {
        return shared < key.length()
                && (shared == lastKey.length()
                        || Byte.compareUnsigned(key.array()[shared], lastKey.array()[shared]) > 0);
    }

    private void note(Target target, int shared, boolean assigned) {
        int rowLength = target.rowLength();
        if (assigned && rowLength > 0 && (rowLength != lastAssignedRowLength || shared < rowLength)) {
            assignedRowHashes.add(Keys.rowHash(target.key().array(), rowLength));
        }
        lastAssignedRowLength = assigned ? rowLength : 0;
        if (target.family() != lastFamily && !families.contains(target.family())) {
            families.add(target.family());
        }
        lastFamily = target.family();
    }
}
