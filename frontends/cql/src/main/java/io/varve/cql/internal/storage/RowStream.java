package io.varve.cql.internal.storage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows, partition by partition, of which it holds one at a time. A partition's static cells come first, as a row. */
public interface RowStream extends AutoCloseable {
    @Nullable
    StoredRow next();

    /** Drops what is left of the partition that the last row was in. */
    void skipPartition();

    @Override
    void close();

    static RowStream of(List<StoredRow> rows) {
        Deque<StoredRow> left = new ArrayDeque<>(rows);
        return new RowStream() {
            private @Nullable StoredRow last;

            @Override
            public @Nullable StoredRow next() {
                last = left.poll();
                return last;
            }

            @Override
            public void skipPartition() {
                while (last != null
                        && !left.isEmpty()
                        && left.getFirst().partition().hasKey(last.partition().key())) {
                    left.removeFirst();
                }
            }

            @Override
            public void close() {}
        };
    }

    /** One stream after another, each opened when it is reached. None may end within a partition. */
    static RowStream concat(Iterator<Supplier<RowStream>> parts) {
        return new RowStream() {
            private RowStream current = of(List.of());

            @Override
            public @Nullable StoredRow next() {
                StoredRow row = current.next();
                while (row == null && parts.hasNext()) {
                    current.close();
                    current = parts.next().get();
                    row = current.next();
                }
                return row;
            }

            @Override
            public void skipPartition() {
                current.skipPartition();
            }

            @Override
            public void close() {
                current.close();
            }
        };
    }
}
