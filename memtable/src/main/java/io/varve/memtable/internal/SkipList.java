package io.varve.memtable.internal;

import static io.varve.memtable.internal.Arena.NIL;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.collect.Scramble;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.system.NativeMemory;

/**
 * Sorted keys in an arena, for one writer and any number of readers.
 *
 * <ol>
 *   <li>A node is never removed or moved, and its key and height never change.
 *   <li>A node of height h is linked at levels 0 to h - 1, from the lowest up, and only once it is complete. A reader
 *       may miss a node that is being inserted, but never one that was there when it began.
 *   <li>A link holds the next node and the {@link OffsetValueCode} from its own key up to that node's. They share one
 *       word, so no reader pairs a code with the wrong node.
 *   <li>A note says something of all the keys that its link spans, so both halves keep it when a new node splits the
 *       link.
 * </ol>
 *
 * <pre>
 * node  = keyLength:4 shape:4 cover:4 value:4 level{height} key, padded with zeros to 8 bytes
 * shape = the row's length, above 8 bits of height
 * level = link:8 [note:8]
 * link  = the code in the high half, and the next node in the low
 * </pre>
 *
 * The value, the cover and the notes mean what the list's owner makes of them.
 *
 * <p>A search carries a <i>position</i>, which is packed like a link: a node, and the code from it up to the key sought.
 * Comparing the two codes usually decides a step without reading a key. In this example a digit is one letter, and "1o"
 * is the code of a key that first differs at index 1, where it has an o. An earlier difference is a greater code.
 *
 * <pre>
 * level 1   cab ----------- 1o ----------&gt; cod ------------ 0d ---------&gt; dog
 * level 0   cab -- 2t --&gt; cat --- 1o ----&gt; cod -- 2t --&gt; cot ---- 0d ---&gt; dog
 * </pre>
 *
 * A search for "cow" starts at cab with the code 1o.
 *
 * <ul>
 *   <li>At level 1 the link's code is the same, so it reads cod, and moves there with the code 2w.
 *   <li>The next link's 0d is greater than 2w, so dog is above the key. It goes down a level.
 *   <li>That link's 2t is less than 2w, so cot is below the key, and the code from cot is still 2w. It moves there.
 *   <li>0d is greater again, so the search ends at cot. It has read neither cot nor dog.
 * </ul>
 */
final class SkipList {
    /** Each level holds half the nodes of the one below. A search pays for steps, not levels, and this takes fewest. */
    static final int MAX_HEIGHT = 20;

    /** Lower nodes lie beside their values, which suits reads. Taller ones lie together, which suits descents. */
    private static final int HOT_HEIGHT = 3;

    private static final int KEY_LENGTH = 0;
    private static final int SHAPE = 4;
    private static final int COVER = 8;
    private static final int VALUE = 12;
    private static final int LEVELS = 16;

    private static final int HEIGHT_MASK = 0xff;
    private static final int ROW_LENGTH_SHIFT = 8;

    private final Arena arena;
    private final int levelBytes;
    private final boolean largeValues;
    private volatile int head = NIL;
    private long insertions;
    /** During an insertion, the code up to the new key from its predecessor at each level. */
    private final int[] codes = new int[MAX_HEIGHT];

    /** @param largeValues whether values are so much larger than nodes that low nodes too should lie apart from them */
    SkipList(Arena arena, boolean hasNotes, boolean largeValues) {
        this.largeValues = largeValues;
        this.arena = arena;
        levelBytes = hasNotes ? 2 * Long.BYTES : Long.BYTES;
    }

    static int node(long position) {
        return (int) position;
    }

    static int code(long position) {
        return (int) (position >> Integer.SIZE);
    }

    /** The node with the empty key and every level, or NIL until the list is opened. */
    int head() {
        return head;
    }

    /** The head, for the writer. The first call makes it. */
    int open() {
        if (head != NIL) {
            return head;
        }
        int node = newNode(Bytes.EMPTY, 0, 0, MAX_HEIGHT, NIL);
        arena.chunk(node).zero(Arena.offset(node) + LEVELS, MAX_HEIGHT * levelBytes);
        for (int level = 0; level < MAX_HEIGHT; level++) {
            arena.putLong(node, linkField(level), pack(OffsetValueCode.ENDLESS, NIL));
        }
        head = node;
        return node;
    }

    /** The position of a search that starts at a node. Its code is negative if the node is above the key. */
    long start(int node, byte[] key, int length) {
        return pack(measure(node, key, length, OffsetValueCode.ENDLESS), node);
    }

    /** Follows one link, unless it leads above the key: then the position is returned as it is. */
    long step(long position, int level, byte[] key, int length) {
        long link = arena.acquireLong(node(position), linkField(level));
        if (code(link) != code(position)) {
            return code(link) < code(position) ? pack(code(position), node(link)) : position;
        }
        int code = measure(node(link), key, length, code(link));
        return code >= 0 ? pack(code, node(link)) : position;
    }

    /** Moves to the last node of a level that is not above the key. */
    long advance(long from, int level, byte[] key, int length) {
        long position = from;
        for (long next; (next = step(position, level, key, length)) != position; ) {
            position = next;
        }
        return position;
    }

    /** Moves to the last of the tallest nodes on the way to the key. A descent from there ends at the key. */
    long climb(long from, byte[] key, int length) {
        long position = from;
        for (long next; (next = step(position, height(node(position)) - 1, key, length)) != position; ) {
            position = next;
        }
        return position;
    }

    /**
     * The position of the last node that is not above the key, in time logarithmic in its distance from
     * {@code origin}. If the origin is above the key, its position is returned.
     */
    @NotInlined
    long floor(int origin, byte[] key, int length) {
        long position = start(origin, key, length);
        if (code(position) > OffsetValueCode.NONE) {
            position = climb(position, key, length);
            for (int level = height(node(position)) - 2; level >= 0; level--) {
                position = advance(position, level, key, length);
            }
        }
        return position;
    }

    /** Adds an absent key, given its predecessors and its code from the lowest. The new node takes their place. */
    @NotInlined
    int insert(int[] predecessors, int lowestCode, byte[] key, int length, int rowLength, int value) {
        assert lowestCode > OffsetValueCode.NONE : "the key is above its predecessor";
        // A hash of a counter is as good as chance, and lets a history be replayed.
        int height = Math.min(1 + Integer.numberOfTrailingZeros(Scramble.toInt(++insertions)), MAX_HEIGHT);
        int node = newNode(key, length, rowLength, height, value);
        for (int level = 0, code = lowestCode; level < height; level++) {
            int field = linkField(level);
            long link = arena.getLong(predecessors[level], field);
            if (level > 0 && predecessors[level] != predecessors[level - 1]) {
                code = measure(predecessors[level], key, length, OffsetValueCode.ENDLESS);
            }
            codes[level] = code;
            if (code(link) == code) {
                link = pack(-measure(node(link), key, length, code(link)), node(link));
            }
            assert code(link) > OffsetValueCode.NONE : "the key is below its successor";
            arena.putLong(node, field, link);
            if (levelBytes > Long.BYTES) {
                arena.putLong(node, noteField(level), arena.getLong(predecessors[level], noteField(level)));
            }
        }
        // The node is whole before anything points at it, and a reader that meets it can descend from it.
        for (int level = 0; level < height; level++) {
            arena.releaseLong(predecessors[level], linkField(level), pack(codes[level], node));
            predecessors[level] = node;
        }
        return node;
    }

    /** The next node at a level, or NIL. */
    int next(int node, int level) {
        return node(arena.acquireLong(node, linkField(level)));
    }

    /** The code from a node up to the next, or {@link OffsetValueCode#ENDLESS} if there is none. */
    int linkCode(int node) {
        return code(arena.acquireLong(node, linkField(0)));
    }

    /** Negative, zero or positive as the node is below, at or above the key. */
    int compare(int node, byte[] key, int length) {
        return -measure(node, key, length, OffsetValueCode.ENDLESS);
    }

    /** Whether a node is in the row that {@code key} starts with. */
    boolean isInRow(int node, byte[] key, int rowLength) {
        return rowLength(node) == rowLength
                && OffsetValueCode.isPrefix(
                        key, rowLength, arena.chunk(node), Arena.offset(node) + linkField(height(node)));
    }

    int height(int node) {
        return arena.getInt(node, SHAPE) & HEIGHT_MASK;
    }

    int rowLength(int node) {
        return arena.getInt(node, SHAPE) >>> ROW_LENGTH_SHIFT;
    }

    int value(int node) {
        return arena.acquireInt(node, VALUE);
    }

    void setValue(int node, int value) {
        arena.releaseInt(node, VALUE, value);
    }

    int cover(int node) {
        return arena.acquireInt(node, COVER);
    }

    void setCover(int node, int cover) {
        arena.releaseInt(node, COVER, cover);
    }

    /** Where a level's note lies in a node. */
    int noteField(int level) {
        assert levelBytes > Long.BYTES : "this list has notes";
        return linkField(level) + Long.BYTES;
    }

    /** Copies a node's key into a buffer, and points an entry at it. */
    void readKey(int node, ByteWriter buffer, Entry entry) {
        NativeMemory chunk = arena.chunk(node);
        int offset = Arena.offset(node);
        int length = chunk.getInt(offset + KEY_LENGTH);
        int shape = chunk.getInt(offset + SHAPE);
        buffer.clear().extend(length);
        chunk.getBytes(offset + linkField(shape & HEIGHT_MASK), buffer.array(), 0, length);
        entry.setKey(buffer.array(), length, shape >>> ROW_LENGTH_SHIFT);
    }

    private int measure(int node, byte[] key, int length, int shared) {
        NativeMemory chunk = arena.chunk(node);
        int offset = Arena.offset(node);
        int keyOffset = offset + linkField(chunk.getInt(offset + SHAPE) & HEIGHT_MASK);
        return OffsetValueCode.measure(chunk, keyOffset, chunk.getInt(offset + KEY_LENGTH), key, length, shared);
    }

    private int newNode(byte[] key, int length, int rowLength, int height, int value) {
        assert rowLength <= length && rowLength >>> (Integer.SIZE - ROW_LENGTH_SHIFT) == 0;
        int size = linkField(height) + NativeMemory.align(length);
        int node = height >= HOT_HEIGHT
                ? arena.allocateHot(size)
                : largeValues ? arena.allocateWarm(size) : arena.allocate(size);
        NativeMemory chunk = arena.chunk(node);
        int offset = Arena.offset(node);
        chunk.putInt(offset + KEY_LENGTH, length);
        chunk.putInt(offset + SHAPE, (rowLength << ROW_LENGTH_SHIFT) | height);
        chunk.putInt(offset + COVER, NIL);
        chunk.putInt(offset + VALUE, value);
        chunk.putLong(offset + size - Long.BYTES, 0);
        chunk.putBytes(offset + linkField(height), key, 0, length);
        return node;
    }

    private int linkField(int level) {
        return LEVELS + level * levelBytes;
    }

    private static long pack(int code, int node) {
        return ((long) code << Integer.SIZE) | Integer.toUnsignedLong(node);
    }
}
