package io.varve.core.internal.bytes;

/** Chooses between the two ways to reach raw memory. */
public final class Jdk {
    /**
     * Whether this JDK has {@code java.lang.foreign}. If so, {@link UnsafeAccess} is never loaded: from JDK 24 its use
     * prints a warning, and a flag can forbid it.
     */
    public static final boolean HAS_FOREIGN = Runtime.version().feature() >= 22;

    private Jdk() {}
}
