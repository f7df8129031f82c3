package io.varve.threads;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.SchemaException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A family is truncated, altered and dropped while it is written, read, flushed and compacted. */
class SchemaUnderLoadTest extends Stores {
    private static final int ROUNDS = 12;

    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicLong truncatedThrough = new AtomicLong();

    @Test
    void aTruncateTakesAllThatCameBeforeItAndNothingAfter() {
        List<Long> left;
        try (Varve db = open()) {
            ColumnFamily<Long, Long, byte[]> family = family(db);
            try (var crew = new Crew()) {
                crew.repeat(() -> append(family));
                crew.repeat(() -> read(family));
                crew.repeat(family::compact);
                for (int round = 0; round < ROUNDS; round++) {
                    awaitWrites(crew, 40 * round);
                    family.alter(family.options().compactionThresholds(2 + round % 2, 4));
                    long before = acknowledged.get();
                    family.truncate();
                    truncatedThrough.set(before);
                }
                long after = acknowledged.get() + 2; // The one between may have been on its way.
                awaitWrites(crew, 200);
                assertThat(read(family)).contains(after);
            }
            left = read(family);
        }
        try (Varve db = open()) {
            assertThat(read(family(db))).isEqualTo(left);
        }
    }

    @Test
    void aDropEndsEveryCallInAnErrorAndLeavesNoFile() throws IOException {
        try (Varve db = open()) {
            for (int round = 0; round < ROUNDS; round++) {
                ColumnFamily<Long, Long, byte[]> family = family(db);
                assertThat(family.rows().count()).isZero();
                try (var crew = new Crew()) {
                    crew.until(SchemaException.class, () -> append(family));
                    crew.until(SchemaException.class, () -> read(family));
                    crew.until(SchemaException.class, family::flush);
                    crew.until(SchemaException.class, family::compact);
                    awaitWrites(crew, 40 * round);
                    family.drop();
                }
            }
            db.awaitCompactions();
            assertThat(tableFiles()).isZero();
            assertThat(db.metrics().pinnedMemtableBytes()).isZero();
        }
    }

    private void append(ColumnFamily<Long, Long, byte[]> family) {
        long number = acknowledged.get() + 1;
        family.put(number % 4, number, new byte[100]);
        acknowledged.set(number);
    }

    /** The numbers must have no gap, and none may be from before a truncate that has returned. */
    private List<Long> read(ColumnFamily<Long, Long, byte[]> family) {
        long gone = truncatedThrough.get();
        List<Long> numbers =
                family.rows().list().stream().map(Column::name).sorted().toList();
        if (!numbers.isEmpty()) {
            long first = numbers.get(0);
            assertThat(first).isGreaterThan(gone);
            assertThat(numbers)
                    .isEqualTo(LongStream.range(first, first + numbers.size())
                            .boxed()
                            .toList());
        }
        return numbers;
    }

    private void awaitWrites(Crew crew, int count) {
        long target = acknowledged.get() + count;
        crew.await(() -> acknowledged.get() > target);
    }

    private static ColumnFamily<Long, Long, byte[]> family(Varve db) {
        return db.keyspace("app").family("Numbers", Type.LONG, Type.LONG, Type.BYTES);
    }
}
