package io.varve.testkit;

import java.util.function.UnaryOperator;

/** A file or a directory of a {@link SimulatedDisk}, whose lock guards it. */
sealed interface SimulatedNode permits SimulatedFile, SimulatedDirectory {
    /** An independent node in the same state, volatile parts included. */
    SimulatedNode copy(UnaryOperator<SimulatedNode> copyOfChild);

    /** An independent, wholly durable node, as a power cut might leave this one. */
    SimulatedNode after(PowerCut cut, UnaryOperator<SimulatedNode> copyOfChild);
}
