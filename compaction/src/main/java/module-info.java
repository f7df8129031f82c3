import org.jspecify.annotations.NullMarked;

/** Decides which runs to merge and what a merge may drop, and merges them a step at a time. */
@NullMarked
module io.varve.compaction {
    requires static org.jspecify;
    requires transitive io.varve.core;
    requires transitive io.varve.sstable;

    exports io.varve.compaction.internal to
            io.varve;
}
