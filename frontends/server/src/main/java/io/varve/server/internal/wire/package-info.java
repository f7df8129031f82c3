/**
 * The bytes of native protocol versions 4 and 5, and the count of those that are in memory. It runs no statement.
 *
 * <ol>
 *   <li>No length from a client is trusted: memory is taken only for bytes that have arrived, or that fit a limit.
 *   <li>Whatever is wrong with a request becomes a {@link io.varve.server.internal.wire.Refusal}.
 * </ol>
 */
package io.varve.server.internal.wire;
