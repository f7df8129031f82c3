/** Varve as JanusGraph's storage backend. Start at {@link io.varve.janusgraph.VarveStoreManager}. */
@NullMarked
package io.varve.janusgraph;

import org.jspecify.annotations.NullMarked;
