package io.varve;

import java.util.List;

/** What a family holds at one moment. Counts are of what is stored: an overwritten cell counts until it is merged. */
public sealed interface FamilyStats permits Results.OfFamily {
    /** The memory that its unflushed writes take. */
    long memtableBytes();

    /** Unflushed cells. */
    long memtableCells();

    /** Unflushed deletions of cells and of ranges. */
    long memtableTombstones();

    /** Largest first. */
    List<Run> runs();

    /** The sorted files that one flush or compaction wrote. */
    sealed interface Run permits Results.OfRun {
        /** How many files it has. */
        int files();

        /** Their size on the disk. */
        long sizeBytes();

        /** Cells that hold a value. */
        long cells();

        /** Deletions of cells and of ranges, and expired cells that have given up their values. */
        long tombstones();
    }
}
