import org.jspecify.annotations.NullMarked;

/** What every other module stands on. Only the exceptions are public. */
@NullMarked
module io.varve.core {
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;
    requires jdk.unsupported;

    exports io.varve.error;
    exports io.varve.core.internal.batch to
            io.varve,
            io.varve.memtable;
    exports io.varve.core.internal.bytes to
            io.varve,
            io.varve.commitlog,
            io.varve.memtable,
            io.varve.sstable,
            io.varve.compaction;
    exports io.varve.core.internal.collect to
            io.varve,
            io.varve.memtable,
            io.varve.sstable;
    exports io.varve.core.internal.entry to
            io.varve,
            io.varve.commitlog,
            io.varve.memtable,
            io.varve.sstable,
            io.varve.compaction;
    exports io.varve.core.internal.system to
            io.varve,
            io.varve.commitlog,
            io.varve.memtable,
            io.varve.sstable,
            io.varve.compaction;
}
