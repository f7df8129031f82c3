package io.varve;

/** What a commit has survived by the time it returns. Either way it survives the death of the process. */
public enum Durability {
    /** The log is synced twice a second, so a power cut costs about the last second of commits. */
    PERIODIC,
    /** The log is synced before the commit returns or can be read. Threads that wait together share one sync. */
    SYNC
}
