package io.varve.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.RowSlice;
import io.varve.Varve;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What a store holds after some commits. Immutable. It knows no timestamps: the later operation wins. */
record Model(Map<Kind, Family> families) {
    static final Model EMPTY = new Model(Map.of());
    static final long NEVER = Long.MAX_VALUE;

    record Cell(int row, int name, String value, long expiryMillis) {
        boolean isBefore(Cell other) {
            return row != other.row ? row < other.row : name < other.name;
        }

        @Override
        public String toString() {
            return row + "/" + name + "=" + value.split(" ", 2)[0] + (expiryMillis == NEVER ? "" : "~" + expiryMillis);
        }
    }

    /** The cells are in order, and a column's newest version comes first. An expired version keeps its slot. */
    record Family(int revision, List<Cell> cells) {}

    /** All that a store shows. */
    static Model of(Varve db) {
        Optional<List<Cell>> replayed =
                FeedReplay.cells(db); // First, since it makes commits that wait for a sync visible.
        Map<Kind, Family> families = new EnumMap<>(Kind.class);
        for (Kind kind : Kind.values()) {
            if (kind.existsIn(db)) {
                families.put(kind, new Family(kind.revisionIn(db), read(db, kind)));
            }
        }
        var shown = new Model(families);
        replayed.ifPresent(cells -> assertThat(cells).as("the replayed feed").isEqualTo(shown.cells(Kind.FOLLOWED)));
        return shown;
    }

    /** Reads each row by its key, often enough for it to be cached and then read from the cache. */
    static void requireRowsAsScanned(Varve db, Model shown) {
        for (Kind kind : List.of(Kind.PLAIN, Kind.ACCOUNTS, Kind.FOLLOWED)) {
            for (int read = 0; read < 3 && shown.has(kind); read++) {
                List<Cell> cells = new ArrayList<>();
                for (int row = 0; row <= Workload.ROWS; row++) {
                    add(cells, row, 0, kind.columns(db).row(row).list());
                }
                assertThat(cells).as("the rows of %s", kind).isEqualTo(shown.cells(kind));
            }
        }
    }

    boolean has(Kind kind) {
        return families.containsKey(kind);
    }

    int revision(Kind kind) {
        return families.get(kind).revision;
    }

    List<Cell> cells(Kind kind) {
        return has(kind) ? families.get(kind).cells : List.of();
    }

    Model create(Kind kind) {
        return with(kind, new Family(0, List.of()));
    }

    Model alter(Kind kind) {
        return with(kind, new Family(revision(kind) + 1, cells(kind)));
    }

    Model drop(Predicate<Kind> dropped) {
        Map<Kind, Family> rest = copyOfFamilies();
        rest.keySet().removeIf(dropped);
        return new Model(rest);
    }

    Model put(Kind kind, Cell cell) {
        var cells = new ArrayList<>(cells(kind));
        int at = 0;
        while (at < cells.size() && cells.get(at).isBefore(cell)) {
            at++;
        }
        cells.add(at, cell);
        int beyondSlots = at + kind.versions;
        if (beyondSlots < cells.size() && !cell.isBefore(cells.get(beyondSlots))) {
            cells.remove(beyondSlots);
        }
        return with(kind, new Family(revision(kind), cells));
    }

    Model delete(Kind kind, Predicate<Cell> deleted) {
        var cells = new ArrayList<>(cells(kind));
        cells.removeIf(deleted);
        return with(kind, new Family(revision(kind), cells));
    }

    Model liveAt(long nowMillis) {
        Model live = this;
        for (Kind kind : families.keySet()) {
            live = live.delete(kind, cell -> cell.expiryMillis <= nowMillis);
        }
        return live;
    }

    private Model with(Kind kind, Family family) {
        Map<Kind, Family> changed = copyOfFamilies();
        changed.put(kind, family);
        return new Model(changed);
    }

    private Map<Kind, Family> copyOfFamilies() {
        Map<Kind, Family> copy = new EnumMap<>(Kind.class);
        copy.putAll(families);
        return copy;
    }

    private static List<Cell> read(Varve db, Kind kind) {
        List<Cell> cells = new ArrayList<>();
        if (kind == Kind.SUPER) {
            for (var row : kind.superColumns(db).rows().byRow()) {
                row.columns().forEach(group -> add(cells, row.key(), group.name() * Kind.SUBCOLUMNS, group.value()));
            }
        } else {
            for (RowSlice<Integer, Integer, String> row :
                    kind.columns(db).rows().versions(kind.versions).byRow()) {
                add(cells, row.key(), 0, row.columns());
            }
        }
        return cells;
    }

    private static void add(List<Cell> cells, int row, int firstName, List<Column<Integer, String>> columns) {
        for (Column<Integer, String> column : columns) {
            long expiry = column.expiresAt().map(Instant::toEpochMilli).orElse(NEVER);
            cells.add(new Cell(row, firstName + column.name(), column.value(), expiry));
        }
    }
}
