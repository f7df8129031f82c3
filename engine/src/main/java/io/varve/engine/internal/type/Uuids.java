package io.varve.engine.internal.type;

/** Rearranges the high half of a UUID so that it sorts by version, and then by time or by its other bits. */
final class Uuids {
    private Uuids() {}

    static int version(long high) {
        return (int) (high >>> 12) & 0xf;
    }

    static long toSortable(long high) {
        long version = version(high);
        long rest = version == 1
                ? (high & 0xfff) << 48 | (high & 0xffff_0000L) << 16 | high >>> 32
                : (high >>> 16) << 12 | (high & 0xfff);
        return version << 60 | rest;
    }

    static long fromSortable(long sortable) {
        long version = sortable >>> 60;
        long rest = version == 1
                ? sortable << 32 | ((sortable >>> 16) & 0xffff_0000L) | ((sortable >>> 48) & 0xfff)
                : (sortable >>> 12) << 16 | (sortable & 0xfff);
        return rest | version << 12;
    }
}
