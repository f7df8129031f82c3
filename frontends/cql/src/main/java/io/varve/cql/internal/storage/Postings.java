package io.varve.cql.internal.storage;

import org.jspecify.annotations.Nullable;

/**
 * The rows or partitions that an index lists for one restriction, by their {@link RowNames names}. It belongs to one run of
 * a query, and so to one moment.
 */
public sealed interface Postings permits TermPostings, RangePostings {
    static Postings ofTerm(IndexStorage index, byte[] term, Meter meter) {
        return new TermPostings(index, term, meter);
    }

    /** Of the terms from one up to but not including another. A null is no bound. */
    static Postings ofRange(IndexStorage index, byte @Nullable [] from, byte @Nullable [] to, Meter meter) {
        return new RangePostings(index, from, to, meter);
    }

    IndexStorage index();

    /** Whether {@link #atOrAfter} can answer for this name. */
    boolean covers(byte[] name);

    /** The first listed name that is not below this one, or null. Between two pauses, the argument never falls. */
    byte @Nullable [] atOrAfter(byte[] name, Moment at);

    /** Closes its cursor. It can be used again. */
    void pause();
}
