package io.varve.cli.internal.tools;

import io.varve.cli.internal.text.Failure;
import io.varve.engine.internal.inspect.FileContents;
import io.varve.engine.internal.inspect.Inspector;
import io.varve.engine.internal.inspect.Reading;
import io.varve.engine.internal.inspect.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cells of one row in the commit log. A memtable shows only each cell's winner, but the log has all its writes. */
final class LoggedCells implements FileContents.Operations {
    private final Inspector inspector;
    private final Notation notation;
    private final String row;
    private final Map<String, Deque<Write.Cell>> byPlace = new HashMap<>();

    private LoggedCells(Inspector inspector, Notation notation, String row) {
        this.inspector = inspector;
        this.notation = notation;
        this.row = row;
    }

    /** The row is in the words of the notation. */
    static LoggedCells read(Path log, Inspector inspector, Notation notation, String row) {
        var cells = new LoggedCells(inspector, notation, row);
        try (Stream<Path> files = Files.list(log)) {
            // The store has opened, so any damage lies in a part of the log that it has no use for.
            files.flatMapToLong(file -> Dump.segmentId(file).stream())
                    .sorted()
                    .forEach(id -> FileContents.ofSegment(log, id, cells, damage -> {}));
        } catch (IOException e) {
            throw new Failure("cannot read " + log + ": " + e.getMessage());
        }
        return cells;
    }

    /** The last to be written comes first. */
    Collection<Write.Cell> at(String place) {
        Collection<Write.Cell> cells = byPlace.get(place);
        return cells == null ? List.of() : cells;
    }

    @Override
    public Reading readingOf(int familyId) {
        return familyId == inspector.familyId() ? inspector : new Reading();
    }

    @Override
    public void accept(long batch, int familyId, Write write) {
        if (familyId == inspector.familyId()
                && write instanceof Write.Cell cell
                && notation.row(cell).equals(row)) {
            byPlace.computeIfAbsent(notation.place(cell), place -> new ArrayDeque<>())
                    .addFirst(cell);
        }
    }
}
