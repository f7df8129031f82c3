package io.varve.model;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a family must hold. Rows and columns are numbered in the family's order.
 *
 * <p>The promise leaves the engine two choices, so a column has a set of possible states. It is read whenever those
 * could come to differ, and only the states that agree with the read remain. Between such reads there is one answer.
 */
final class FamilyModel {
    /** A live version. */
    record Cell(int row, int column, Write write) {}

    final Shape shape;
    long graceMillis;
    long defaultTtlMillis;
    private final List<Set<ColumnState>> columns;

    FamilyModel(Shape shape, long graceMillis, long defaultTtlMillis) {
        this.shape = shape;
        this.graceMillis = graceMillis;
        this.defaultTtlMillis = defaultTtlMillis;
        columns = new ArrayList<>(Collections.nCopies(Shape.ROWS * shape.columns(), Set.of(ColumnState.EMPTY)));
    }

    FamilyModel copy() {
        var copy = new FamilyModel(shape, graceMillis, defaultTtlMillis);
        Collections.copy(copy.columns, columns);
        return copy;
    }

    void truncate() {
        Collections.fill(columns, Set.of(ColumnState.EMPTY));
    }

    void write(int row, int column, Write write) {
        change(index(row, column), state -> Stream.of(state.with(write, shape.versions)));
    }

    /** Allows for the purges that may have happened by now. Due before a batch writes to the column. */
    void allowPurges(int row, int column, long nowMillis) {
        change(index(row, column), state -> state.purges(graceMillis, nowMillis));
    }

    /** Allows for all that compaction may have done by now. Due before the time or the grace period changes back. */
    void allowCompaction(long nowMillis) {
        for (int i = 0; i < columns.size(); i++) {
            change(i, state -> state.purges(graceMillis, nowMillis).flatMap(purged -> purged.expiries(nowMillis)));
        }
    }

    Set<ColumnState> states(int row, int column) {
        return columns.get(index(row, column));
    }

    void retain(int row, int column, Predicate<ColumnState> agrees) {
        change(index(row, column), state -> Stream.of(state).filter(agrees));
    }

    List<Write> live(int row, int column, long nowMillis) {
        return states(row, column).iterator().next().live(nowMillis);
    }

    /** By row, then column, then falling timestamp. */
    List<Cell> cells(long nowMillis) {
        List<Cell> cells = new ArrayList<>();
        for (int row = 0; row < Shape.ROWS; row++) {
            for (int column = 0; column < shape.columns(); column++) {
                for (Write write : live(row, column, nowMillis)) {
                    cells.add(new Cell(row, column, write));
                }
            }
        }
        return cells;
    }

    private int index(int row, int column) {
        return row * shape.columns() + column;
    }

    private void change(int index, Function<ColumnState, Stream<ColumnState>> successors) {
        columns.set(index, columns.get(index).stream().flatMap(successors).collect(toCollection(LinkedHashSet::new)));
    }
}
