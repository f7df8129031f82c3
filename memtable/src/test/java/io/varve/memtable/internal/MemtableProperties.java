package io.varve.memtable.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.MergeCursor;
import io.varve.testkit.ModelCursor;
import io.varve.testkit.Write;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

class MemtableProperties {
    @Property(tries = 300, seed = "1")
    void cursorsMatchTheModelAtEverySequence(
            @ForAll("writes") List<Write> writes,
            @ForAll @IntRange(min = 1, max = 8) int batchSize,
            @ForAll("ranges") List<KeyRange> ranges) {
        try (Rig rig = new Rig(batchSize).write(writes)) {
            for (long sequence = 0; sequence <= rig.lastSequence(); sequence++) {
                rig.assertStreams(sequence, ranges);
            }
        }
    }

    @Property(tries = 200, seed = "2")
    void lookupsMatchTheModelAtEverySequence(
            @ForAll("writes") List<Write> writes, @ForAll @IntRange(min = 2, max = 8) int batchSize) {
        try (Rig rig = new Rig(batchSize).write(writes)) {
            for (long sequence = 0; sequence <= rig.lastSequence(); sequence++) {
                for (String row : Write.ROWS) {
                    for (String name : Write.NAMES) {
                        rig.assertLookup(sequence, row, row + "01" + name);
                    }
                }
            }
        }
    }

    @Tag("slow")
    @Property(tries = 40, seed = "7", shrinking = ShrinkingMode.OFF)
    void manyMoreLargeTablesMatchTheModel(@ForAll long seed) {
        largeTablesMatchTheModel(seed);
    }

    @Property(tries = 8, seed = "3", shrinking = ShrinkingMode.OFF)
    void largeTablesMatchTheModel(@ForAll long seed) {
        var random = new RandomWrites(seed);
        try (Rig rig = new Rig(3).write(random.writes(900))) {
            for (long sequence : new long[] {rig.lastSequence() / 3, rig.lastSequence()}) {
                rig.assertStreams(sequence, List.of(KeyRange.ALL));
                rig.assertStreams(
                        sequence, Stream.generate(random::range).limit(4).toList());
                for (int i = 0; i < 100; i++) {
                    String row = random.row();
                    rig.assertLookup(sequence, row, random.key(row));
                }
            }
        }
    }

    /** One source's boundaries may be leapt only as far as no other source has a cell for them to hide. */
    @Property(tries = 60, seed = "6", shrinking = ShrinkingMode.OFF)
    void aMergeOfSeveralMemtablesWithoutBoundariesMatchesTheModel(@ForAll long seed, @ForAll boolean reversed) {
        var random = new RandomWrites(seed);
        List<Write> writes = random.writes(600);
        try (Rig oldest = new Rig(1).write(writes.subList(0, 20));
                Rig middle = new Rig(1).write(writes.subList(20, 200));
                Rig newest = new Rig(1).write(writes.subList(200, 600))) {
            var merge = new MergeCursor(Stream.of(newest, middle, oldest)
                            .map(rig -> rig.memtable.cursor(Long.MAX_VALUE))
                            .toList())
                    .withoutBoundaries();
            for (KeyRange range : List.of(KeyRange.ALL, random.range(), random.range(), random.range())) {
                assertThat(ModelCursor.read(merge, range, reversed))
                        .isEqualTo(Rig.withoutBoundaries(
                                ModelCursor.read(new ModelCursor(writes, false), range, reversed)));
            }
        }
    }

    @Property(tries = 200, seed = "4")
    void keysThatDifferOnlyInTrailingZerosStayApart(@ForAll("zeroHeavy") List<Write> writes) {
        try (Rig rig = new Rig(1).write(writes)) {
            rig.assertStreams(rig.lastSequence(), List.of(KeyRange.ALL));
            writes.forEach(write -> rig.assertLookup(rig.lastSequence(), write.row(), write.key()));
        }
    }

    @Property(tries = 200, seed = "5")
    void statisticsCoverEveryWrite(@ForAll("writes") List<Write> writes) {
        try (Rig rig = new Rig(1).write(writes)) {
            Memtable memtable = rig.memtable;
            var timestamps = writes.stream().mapToLong(Write::timestamp).summaryStatistics();
            long tombstones = writes.stream()
                    .filter(write -> write.kind() == Kind.TOMBSTONE)
                    .count();
            assertThat(memtable.minTimestamp()).isEqualTo(timestamps.getMin());
            assertThat(memtable.maxTimestamp()).isEqualTo(timestamps.getMax());
            assertThat(memtable.minDeletionTimeMillis())
                    .isEqualTo(
                            writes.stream().mapToLong(Write::deletionTime).min().orElse(Entry.NEVER));
            assertThat(memtable.tombstoneCount()).isEqualTo(tombstones);
            assertThat(memtable.cellCount()).isEqualTo(writes.size() - tombstones);
        }
    }

    @Provide
    Arbitrary<List<Write>> writes() {
        return Write.any().list().ofMaxSize(60);
    }

    @Provide
    Arbitrary<List<KeyRange>> ranges() {
        return Write.anyRange().list().ofSize(3);
    }

    @Provide
    Arbitrary<List<Write>> zeroHeavy() {
        var names = Arbitraries.of("00", "00", "00000000", "01", "ff")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
        return Combinators.combine(names, Arbitraries.longs().between(0, 9), Arbitraries.of(true, false))
                .as((name, timestamp, isCell) -> isCell
                        ? Write.cell("00", name, timestamp, "")
                        : Write.range("00", name, name + "00", timestamp, 0))
                .list()
                .ofMaxSize(60);
    }
}
