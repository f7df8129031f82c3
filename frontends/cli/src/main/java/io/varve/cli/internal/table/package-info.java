/**
 * Imports and exports a CQL table, and prints rows as CSV or JSON.
 *
 * <p>What is exported imports to the same values and expiries, with no flag. A field never becomes part of a statement,
 * and a file is one atomic write.
 */
@NullMarked
package io.varve.cli.internal.table;

import org.jspecify.annotations.NullMarked;
