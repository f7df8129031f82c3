package io.varve.cql;

import io.varve.cql.internal.plan.Outcome;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * What a statement gave. Immutable. It holds one page of rows and nothing of the store's, so it needs no closing.
 * Iterating goes on through the later pages, each of which is read when it is reached and shows the store as it is
 * then.
 */
public final class Result implements Iterable<Row> {
    private final Request request;
    private final Outcome outcome;

    Result(Request request, Outcome outcome) {
        this.request = request;
        this.outcome = outcome;
    }

    /** Empty if the statement gives no rows, as most writes do. */
    public List<ColumnSpec> columns() {
        return List.copyOf(outcome.columns());
    }

    /** The rows of this page alone. */
    public List<Row> page() {
        List<Row> rows = new ArrayList<>(outcome.rows().size());
        outcome.rows().forEach(values -> rows.add(new Row(outcome.columns(), values)));
        return rows;
    }

    /** Opaque bytes for {@link Request#after}, if more rows may follow this page. */
    public Optional<byte[]> pagingState() {
        return Optional.ofNullable(outcome.pagingState()).map(byte[]::clone);
    }

    /** The first row of this page, if it has one. */
    public Optional<Row> first() {
        return outcome.rows().isEmpty()
                ? Optional.empty()
                : Optional.of(new Row(outcome.columns(), outcome.rows().get(0)));
    }

    /** False only for a write whose IF did not hold. Its rows then show what was there. */
    public boolean wasApplied() {
        return outcome.columns().isEmpty()
                || !outcome.columns().get(0).name().equals("[applied]")
                || first().map(row -> !Boolean.FALSE.equals(row.get(0))).orElse(true);
    }

    /** What the statement did to the schema, if anything. */
    public Optional<SchemaChange> schemaChange() {
        return Optional.ofNullable(outcome.change());
    }

    /** The keyspace that a USE chose. */
    public Optional<String> chosenKeyspace() {
        return Optional.ofNullable(outcome.keyspace());
    }

    /** The rows of all pages. */
    public Stream<Row> stream() {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED), false);
    }

    @Override
    public Iterator<Row> iterator() {
        return new Iterator<>() {
            private Outcome page = outcome;
            private int next;

            @Override
            public boolean hasNext() {
                while (next == page.rows().size() && page.pagingState() != null) {
                    page = request.after(page.pagingState()).execute().outcome;
                    next = 0;
                }
                return next < page.rows().size();
            }

            @Override
            public Row next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return new Row(page.columns(), page.rows().get(next++));
            }
        };
    }
}
