package io.varve.cli.internal;

import java.util.ArrayList;
import java.util.List;

/** The headers that {@code --row} and {@code --column} name. */
record KeyFields(String row, List<String> columns) {
    /** The row's header, then those of the columns. */
    List<String> all() {
        List<String> all = new ArrayList<>(columns);
        all.add(0, row);
        return all;
    }

    boolean equalsIgnoreCase(KeyFields other) {
        return CommaList.join(all()).equalsIgnoreCase(CommaList.join(other.all()));
    }

    @Override
    public String toString() {
        return "--row " + row + (columns.isEmpty() ? " and no --column" : " --column " + String.join(",", columns));
    }
}
