package io.varve;

import java.util.List;

/** What a family holds at one moment. Counts are of what is stored: an overwritten cell counts until it is merged. */
public sealed interface FamilyStats permits Results.OfFamily {
    long memtableBytes();

    long memtableCells();

    long memtableTombstones();

    /** Largest first. */
    List<Run> runs();

    /** The sorted files that one flush or compaction wrote. */
    sealed interface Run permits Results.OfRun {
        int files();

        long sizeBytes();

        long cells();

        /** Deletions of cells and of ranges, and expired cells that have given up their values. */
        long tombstones();
    }
}
