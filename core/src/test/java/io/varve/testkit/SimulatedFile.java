package io.varve.testkit;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A file as immutable sectors, which copies share, and the earlier versions of those that are not yet durable. */
final class SimulatedFile implements SimulatedNode {
    private static final int SECTOR_BYTES = 512;
    private static final byte[] ZEROS = new byte[SECTOR_BYTES];

    /**
     * What a sector held before its last write, and so on back to its durable version.
     *
     * @param dirty false once a sync of it has failed: the kernel then takes it for written
     */
    @SuppressWarnings("ArrayRecordComponent") // Sectors never change, and histories are never compared.
    private record History(byte[] bytes, History older, int depth, boolean dirty) {
        byte[] version(int stepsBack) {
            History history = this;
            for (int i = 0; i < stepsBack; i++) {
                history = history.older;
            }
            return history.bytes;
        }
    }

    private final NavigableMap<Integer, History> unsynced = new TreeMap<>();
    private byte[][] sectors = {};
    private boolean sectorsShared;
    private long size;
    private long durableSize;
    private boolean emptiedSinceSync;

    long size() {
        return size;
    }

    void read(long position, byte[] target, int offset, int length) {
        for (int done = 0, count; done < length; done += count) {
            int within = (int) ((position + done) % SECTOR_BYTES);
            count = Math.min(length - done, SECTOR_BYTES - within);
            System.arraycopy(sector(index(position + done)), within, target, offset + done, count);
        }
    }

    void write(long position, byte[] source, int offset, int length) {
        for (int done = 0, count; done < length; done += count) {
            int within = (int) ((position + done) % SECTOR_BYTES);
            count = Math.min(length - done, SECTOR_BYTES - within);
            byte[] bytes = sector(index(position + done)).clone();
            System.arraycopy(source, offset + done, bytes, within, count);
            overwrite(index(position + done), bytes);
        }
        size = Math.max(size, position + length);
    }

    void empty() {
        for (int index = 0; index < sectorCount(size); index++) {
            overwrite(index, ZEROS);
        }
        size = 0;
        emptiedSinceSync = true;
    }

    void sync() {
        unsynced.values().removeIf(History::dirty);
        durableSize = size;
        emptiedSinceSync = false;
    }

    void sync(long position, int length) {
        covering(position, length).values().removeIf(History::dirty);
        durableSize = Math.max(durableSize, position + length);
    }

    void failSync(long position, long length) {
        covering(position, length).replaceAll((index, old) -> new History(old.bytes, old.older, old.depth, false));
    }

    /** Changes a byte on the device itself. */
    void flip(long position) {
        byte[] bytes = sector(index(position)).clone();
        bytes[(int) (position % SECTOR_BYTES)] ^= (byte) 0xff;
        set(index(position), bytes);
        unsynced.remove(index(position));
    }

    /** Shortens the file on the device itself. */
    void cut(long newSize) {
        size = newSize;
        durableSize = Math.min(durableSize, newSize);
    }

    @Override
    public SimulatedFile copy(UnaryOperator<SimulatedNode> copyOfChild) {
        SimulatedFile copy = durableTwin(size);
        copy.unsynced.putAll(unsynced);
        copy.durableSize = durableSize;
        copy.emptiedSinceSync = emptiedSinceSync;
        return copy;
    }

    @Override
    public SimulatedFile after(PowerCut cut, UnaryOperator<SimulatedNode> copyOfChild) {
        SimulatedFile survivor = durableTwin(sizeAfter(cut));
        unsynced.headMap(sectorCount(survivor.size)).forEach((index, history) -> {
            if (!cut.keepsData()) {
                survivor.set(
                        index, cut.mangles() ? mangle(index, history, cut.random()) : history.version(history.depth));
            }
        });
        return survivor;
    }

    private long sizeAfter(PowerCut cut) {
        if ((size == durableSize && !emptiedSinceSync) || cut.keepsData()) {
            return size;
        }
        if (!cut.mangles()) {
            return durableSize;
        }
        return cut.random().nextBoolean() ? size : cut.random().nextLong(emptiedSinceSync ? 0 : durableSize, size + 1);
    }

    /** An earlier version, a tear between two versions, or garbage where the file had no durable bytes. */
    private byte[] mangle(int index, History history, Random random) {
        byte[] earlier = history.version(random.nextInt(history.depth + 1));
        int tear = random.nextInt(SECTOR_BYTES);
        return switch (random.nextInt(4)) {
            case 0 -> earlier;
            case 1 -> splice(sector(index), earlier, tear);
            case 2 -> splice(earlier, sector(index), tear);
            default -> {
                byte[] garbage = new byte[SECTOR_BYTES];
                random.nextBytes(garbage);
                long durableBytes = Math.max(0, durableSize - (long) index * SECTOR_BYTES);
                yield splice(earlier, garbage, (int) Math.min(SECTOR_BYTES, durableBytes));
            }
        };
    }

    private static byte[] splice(byte[] head, byte[] tail, int at) {
        byte[] bytes = tail.clone();
        System.arraycopy(head, 0, bytes, 0, at);
        return bytes;
    }

    private SimulatedFile durableTwin(long twinSize) {
        var twin = new SimulatedFile();
        twin.sectors = sectors;
        twin.sectorsShared = true;
        sectorsShared = true;
        twin.size = twinSize;
        twin.durableSize = twinSize;
        return twin;
    }

    private NavigableMap<Integer, History> covering(long position, long length) {
        int end = length == 0 ? index(position) : sectorCount(position + length);
        return unsynced.subMap(index(position), true, end, false);
    }

    private void overwrite(int index, byte[] bytes) {
        History older = unsynced.get(index);
        unsynced.put(index, new History(sector(index), older, older == null ? 0 : older.depth + 1, true));
        set(index, bytes);
    }

    private byte[] sector(int index) {
        return index < sectors.length && sectors[index] != null ? sectors[index] : ZEROS;
    }

    private void set(int index, byte[] bytes) {
        if (sectorsShared || index >= sectors.length) {
            sectors = Arrays.copyOf(sectors, index < sectors.length ? sectors.length : 2 * index + 1);
            sectorsShared = false;
        }
        sectors[index] = bytes;
    }

    private static int index(long position) {
        return (int) (position / SECTOR_BYTES);
    }

    private static int sectorCount(long bytes) {
        return index(bytes + SECTOR_BYTES - 1);
    }
}
