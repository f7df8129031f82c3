package io.varve.kafka.internal.table;

import org.apache.kafka.streams.errors.StreamsException;

/** Stops a node at what a later Varve has written, since skipping it would lose an acknowledged write. */
final class NewerVersionException extends StreamsException {
    private static final long serialVersionUID = 1;

    NewerVersionException(String what, byte version) {
        super("The table has " + what + " of version " + Byte.toUnsignedInt(version)
                + ", which this node cannot read. Give it a newer Varve.");
    }
}
