package io.varve.engine.internal.manifest;

import io.varve.commitlog.internal.LogExtent;
import io.varve.core.internal.entry.Deletion;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** All that a store consists of: a file that is not named here is garbage. Only a fresh copy is ever changed. */
public final class Manifest {
    private final SortedSet<String> keyspaces = new TreeSet<>();
    private final SortedMap<Integer, StoredFamily> families = new TreeMap<>();
    private LogExtent log = LogExtent.NEW;
    private int nextFamilyId = 1;
    private long nextFileId = 1;
    private long highestTimestamp = Deletion.NO_TIMESTAMP;

    public Manifest copy() {
        var copy = new Manifest();
        copy.keyspaces.addAll(keyspaces);
        copy.families.putAll(families);
        copy.log = log;
        copy.raise(nextFamilyId, nextFileId, highestTimestamp);
        return copy;
    }

    public SortedSet<String> keyspaces() {
        return keyspaces;
    }

    public SortedMap<Integer, StoredFamily> families() {
        return families;
    }

    public StoredFamily family(int id) {
        return Objects.requireNonNull(families.get(id));
    }

    /** Adds or replaces a family. */
    public void put(StoredFamily family) {
        keyspaces.add(family.schema().keyspace());
        families.put(family.id(), family);
        nextFamilyId = Math.max(nextFamilyId, family.id() + 1);
    }

    public LogExtent log() {
        return log;
    }

    public void log(LogExtent extent) {
        log = extent;
    }

    /** Ids are never reused, so replay cannot pour a dropped family into a new one. */
    public int nextFamilyId() {
        return nextFamilyId;
    }

    /** Files and runs draw their ids from one series. */
    public long nextFileId() {
        return nextFileId;
    }

    /** No timestamp assigned to a write that has left the log is higher. */
    public long highestTimestamp() {
        return highestTimestamp;
    }

    /** Moves the three marks that only rise. */
    public void raise(int familyId, long fileId, long timestamp) {
        nextFamilyId = Math.max(nextFamilyId, familyId);
        nextFileId = Math.max(nextFileId, fileId);
        highestTimestamp = Math.max(highestTimestamp, timestamp);
    }
}
