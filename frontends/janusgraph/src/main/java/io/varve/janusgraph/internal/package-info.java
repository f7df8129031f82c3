/** Not for users: anything here may change. */
@NullMarked
package io.varve.janusgraph.internal;

import org.jspecify.annotations.NullMarked;
