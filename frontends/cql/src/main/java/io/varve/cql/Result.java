package io.varve.cql;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.cql.internal.plan.LaterPages;
import io.varve.cql.internal.plan.OpenResults;
import io.varve.cql.internal.plan.OpenResults.Hold;
import io.varve.cql.internal.plan.Outcome;
import io.varve.error.ClosedException;
import io.varve.error.InvalidInputException;
import io.varve.error.SchemaException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave. Thread-safe. It holds one page of rows, and iterating reads the later ones as they are reached.
 * All show the store at the moment when the statement ran.
 *
 * <p>Closing is optional. A result with later pages keeps that moment's memtables and files alive until its last page
 * is read, it is closed or garbage collected, a minute passes without an iterator, or its iterator rests for an hour.
 * An iteration that starts after that, or a second one, runs the query again and shows all of it at that later moment.
 */
public final class Result implements Iterable<Row>, AutoCloseable {
    private final Supplier<Outcome> statement;
    private final Outcome outcome;
    private final OpenResults results;
    /** Null if the first page is the only one. */
    private final @Nullable Hold laterPages;
    /** Those of the iterations that have run the query again. */
    @GuardedBy("this")
    private List<Hold> reruns = List.of();

    Result(Supplier<Outcome> statement, OpenResults results) {
        this.statement = statement;
        outcome = statement.get();
        this.results = results;
        laterPages = hold(outcome);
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

    /** What Cassandra would say against the statement, although it ran here: that a batch is too large, say. */
    public List<String> warnings() {
        return outcome.warnings();
    }

    /** The keyspace that a USE chose. */
    public Optional<String> chosenKeyspace() {
        return Optional.ofNullable(outcome.keyspace());
    }

    /** The rows of all pages. Closing the stream ends its iteration. */
    public Stream<Row> stream() {
        var rows = new Rows();
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                .onClose(rows::close);
    }

    @Override
    public Iterator<Row> iterator() {
        return new Rows();
    }

    /** Lets go of the later pages. An iterator that then needs one throws a {@link ClosedException}. */
    @Override
    public void close() {
        if (laterPages != null) {
            laterPages.close();
            synchronized (this) {
                reruns.forEach(Hold::close);
            }
        }
    }

    private @Nullable Hold hold(Outcome page) {
        LaterPages later = page.later();
        return later == null ? null : results.hold(this, later);
    }

    private synchronized void addRerun(Hold hold) {
        reruns = Stream.concat(reruns.stream().filter(Hold::isOpen), Stream.of(hold))
                .toList();
    }

    /** Starts at the first call of {@link #hasNext}. */
    private final class Rows implements Iterator<Row> {
        private Outcome page = outcome;
        private @Nullable Hold hold;
        private int next;

        @Override
        public boolean hasNext() {
            if (hold == null && page.later() != null) {
                start();
            }
            while (next == page.rows().size() && page.later() != null) {
                page = nextPage(requireNonNull(hold));
                next = 0;
            }
            return next < page.rows().size();
        }

        @Override
        public Row next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            } else if (hold != null) {
                hold.touch();
            }
            return new Row(page.columns(), page.rows().get(next++));
        }

        void close() {
            if (hold != null) {
                hold.close();
            } else if (laterPages != null && laterPages.claim()) {
                laterPages.close();
            }
        }

        private void start() {
            if (requireNonNull(laterPages).claim()) {
                hold = laterPages;
                return;
            }
            page = statement.get();
            hold = hold(page);
            if (hold != null && hold.claim()) {
                addRerun(hold);
            }
        }

        private Outcome nextPage(Hold paused) {
            try {
                return paused.nextPage();
            } catch (InvalidInputException | SchemaException e) { // The table may have been dropped.
                throw new InvalidQueryException(String.valueOf(e.getMessage()));
            } finally {
                Reference.reachabilityFence(Result.this);
            }
        }
    }
}
