package io.varve.testkit;

import java.nio.file.Path;

/** A call that a {@link SimulatedDisk} is about to serve. The path of a rename or a link is the new name. */
public record DiskOperation(Verb verb, Path path) {
    public enum Verb {
        CREATE,
        WRITE,
        /** {@code Output.sync}. */
        SYNC_FILE,
        MAP,
        WRITE_MAPPING,
        SYNC_MAPPING,
        CREATE_DIRECTORY,
        SYNC_DIRECTORY,
        RENAME,
        LINK,
        DELETE,
        LIST,
        LOCK,
        /** {@code exists}, {@code isDirectory} or {@code freeBytes}. */
        INSPECT
    }

    /** Whether a listener can fail it. If not, a {@code StorageException} from the listener is ignored. */
    public boolean canFail() {
        return verb != Verb.WRITE_MAPPING && verb != Verb.INSPECT;
    }

    public boolean isSync() {
        return verb == Verb.SYNC_FILE || verb == Verb.SYNC_MAPPING || verb == Verb.SYNC_DIRECTORY;
    }
}
