package io.varve.cql.internal.schema;

/**
 * The id under which a column's cells are stored. It outlives the column, since one that is added under the same name
 * shows the cells that were stamped after the drop.
 *
 * @param droppedMicros cells with this timestamp or an older one are hidden
 * @param droppedAs the type that the column had then, and {@code static} if it was; or empty
 */
public record Slot(int id, long droppedMicros, String droppedAs) {
    /** That of the cell which an INSERT writes to keep a row alive. */
    public static final Slot MARKER = of(0);

    static Slot of(int id) {
        return new Slot(id, Long.MIN_VALUE, "");
    }

    static Slot parse(String stored) {
        String[] parts = stored.split(" ", 3);
        int id = Integer.parseInt(parts[0]);
        return parts.length == 1 ? of(id) : new Slot(id, Long.parseLong(parts[1]), parts[2]);
    }

    /** As it is stored. */
    @Override
    public String toString() {
        return droppedAs.isEmpty() ? Integer.toString(id) : id + " " + droppedMicros + " " + droppedAs;
    }
}
