/**
 * An embeddable wide-column store. Start at {@link io.varve.Varve}. These rules hold wherever nothing else is said.
 *
 * <p><b>Threads.</b> Each class says whether it is thread-safe, immutable or for one thread. An interrupt fails at most
 * the call that it meets.
 *
 * <p><b>Ownership.</b> Arguments are copied, and results are copies on the heap. Only a store, a cursor, a snapshot and
 * shared resources need closing.
 *
 * <p><b>Errors.</b> All are unchecked, and extend {@link io.varve.error.VarveException}. Any call throws
 * {@link io.varve.error.InvalidInputException} for an argument that is null, empty or past a limit,
 * {@link io.varve.error.ClosedException} after a close, and {@link io.varve.error.SchemaException} on a dropped family.
 * A read throws {@link io.varve.error.CorruptFileException} in place of damaged data. A write throws
 * {@link io.varve.error.StorageException} if it changed nothing and may be tried again, and
 * {@link io.varve.error.ReadOnlyException} if the store takes no writes. A commit that itself turned the store
 * read-only may be there, whole, after a restart.
 */
package io.varve;
