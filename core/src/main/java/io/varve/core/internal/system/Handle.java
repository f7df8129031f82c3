package io.varve.core.internal.system;

/** Something to give back. Closing it never throws, and a second close does nothing. */
public interface Handle extends AutoCloseable {
    @Override
    void close();
}
