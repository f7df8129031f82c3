package io.varve.core.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.entry.Keys;
import io.varve.testkit.Write;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class BatchProperties {
    private static final long BASE = 1_000_000;
    private static final long NOW = 7000;

    /** Shared by the tries, as a caller reuses it. */
    private final BatchWriter writer = new BatchWriter();

    @Property(tries = 200, seed = "1")
    void aBatchIsReadBackAsCommitted(@ForAll("batches") List<Operation> operations) {
        Operation.encode(writer, operations).stamp(BASE, NOW);
        byte[] record = new ByteWriter()
                .putByte(9)
                .put(writer.array(), 0, writer.length())
                .putByte(9)
                .toArray();

        assertThat(Operation.decode(record, 1, writer.length()))
                .isEqualTo(Operation.inStoredOrder(operations).stream()
                        .map(operation -> operation.committed(BASE, NOW))
                        .toList());
        assertThat(writer.isEmpty()).isEqualTo(operations.isEmpty());
        assertThat(writer.families().stream().mapToObj(Math::toIntExact).toList())
                .isEqualTo(operations.stream().map(Operation::family).distinct().toList());
        assertThat(writer.assignedRowHashes().stream().boxed().collect(Collectors.toSet()))
                .isEqualTo(operations.stream()
                        .filter(Operation::assigned)
                        .map(operation -> Write.bytes(operation.write().row()))
                        .map(row -> Keys.rowHash(row, row.length))
                        .collect(Collectors.toSet()));
    }

    @Property(tries = 1000, seed = "2")
    void theLaterOfTwoOperationsOnACellWins(@ForAll("crowdedBatches") List<Operation> added) {
        int highestStep = Operation.encode(writer, added).orderOperations();
        List<Operation> operations = Operation.inStoredOrder(added);
        writer.stamp(BASE, NOW);
        List<Operation> read = Operation.decode(writer.array(), 0, writer.length());

        long highest = BASE;
        for (int j = 0; j < operations.size(); j++) {
            Operation later = operations.get(j);
            long timestamp = read.get(j).write().timestamp();
            assertThat(read.get(j)).isEqualTo(later.committed(timestamp, NOW));
            if (!later.assigned()) {
                continue;
            }
            assertThat(timestamp).isGreaterThanOrEqualTo(BASE);
            highest = Math.max(highest, timestamp);
            for (int i = 0; i < j; i++) {
                Operation earlier = operations.get(i);
                long earlierTimestamp = read.get(i).write().timestamp();
                if (earlier.assigned() && !later.write().isRange() && earlier.touches(later)) {
                    assertThat(timestamp).isGreaterThan(earlierTimestamp);
                } else if (earlier.assigned() && !earlier.write().isRange() && later.touches(earlier)) {
                    assertThat(timestamp).isGreaterThanOrEqualTo(earlierTimestamp);
                }
            }
        }
        assertThat(BASE + highestStep).isEqualTo(highest);
    }

    @Property(tries = 200, seed = "3")
    void operationsOnDifferentCellsShareATimestamp(@ForAll("distinctCells") List<Operation> operations) {
        assertThat(Operation.encode(writer, operations).orderOperations()).isZero();
    }

    @Property(tries = 50, seed = "4")
    void aBatchCutShortIsMalformedUnlessCutBetweenOperations(@ForAll("crowdedBatches") List<Operation> operations) {
        Operation.encode(writer, operations).stamp(BASE, NOW);
        int wholeBatches = 0;
        for (int length = 0; length <= writer.length(); length++) {
            wholeBatches += isReadable(Arrays.copyOf(writer.array(), length)) ? 1 : 0;
        }
        assertThat(wholeBatches).isEqualTo(Operation.grouped(operations).size() + 1);
    }

    @Property(tries = 1000, seed = "5")
    void aChangedByteNeverThrowsAnythingButMalformed(
            @ForAll("crowdedBatches") List<Operation> operations,
            @ForAll @IntRange(max = 1000) int at,
            @ForAll byte value) {
        Operation.encode(writer, operations).stamp(BASE, NOW);
        byte[] batch = Arrays.copyOf(writer.array(), writer.length());
        batch[at % batch.length] = value;
        Throwable thrown = catchThrowable(() -> Operation.decode(batch, 0, batch.length));
        assertThat(thrown == null || thrown instanceof MalformedException)
                .as("%s", thrown)
                .isTrue();
    }

    @Provide
    Arbitrary<List<Operation>> batches() {
        return operations(Write.any()).list().ofMaxSize(20);
    }

    @Provide
    Arbitrary<List<Operation>> crowdedBatches() {
        var rows = Arbitraries.of("00", "01");
        var names = Arbitraries.of("01", "02");
        Arbitrary<Write> writes = Combinators.combine(rows, names)
                .flatAs((row, name) -> Arbitraries.of(
                        Write.cell(row, name, 3, "aa"),
                        Write.expiring(row, name, 3, 300, 0, ""),
                        Write.tombstone(row, name, 3, 0),
                        Write.range(row, "", name, 3, 0),
                        Write.range(row, name, null, 3, 0)));
        Arbitrary<List<Operation>> groups = Combinators.combine(rows, Arbitraries.shuffle("01", "02", "03"))
                .as((row, all) -> all.stream()
                        .skip(1)
                        .map(name -> new Operation(0, Write.cell(row, name, 3, "bb"), true))
                        .toList());
        return Arbitraries.oneOf(
                        operations(writes).map(List::of), operations(writes).map(List::of), groups)
                .list()
                .ofMaxSize(12)
                .map(parts -> parts.stream().flatMap(List::stream).toList());
    }

    @Provide
    Arbitrary<List<Operation>> distinctCells() {
        return operations(Write.any().filter(write -> !write.isRange()))
                .list()
                .uniqueElements(operation ->
                        operation.family() + ":" + operation.write().key())
                .ofMaxSize(20);
    }

    private static Arbitrary<Operation> operations(Arbitrary<Write> writes) {
        Arbitrary<Boolean> assigned = Arbitraries.integers().between(0, 4).map(draw -> draw < 4);
        return Combinators.combine(Arbitraries.of(0, 301), writes, assigned).as(Operation::new);
    }

    private static boolean isReadable(byte[] batch) {
        try {
            Operation.decode(batch, 0, batch.length);
            return true;
        } catch (MalformedException e) {
            return false;
        }
    }
}
