/**
 * Collections of numbers, for the paths on which boxing would allocate for every cell. None is thread-safe. The JDK has
 * none, and a library for these few methods would have to agree with the version that each application links.
 */
package io.varve.core.internal.collect;
