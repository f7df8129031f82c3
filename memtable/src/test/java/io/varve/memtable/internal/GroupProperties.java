package io.varve.memtable.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.entry.KeyRange;
import io.varve.testkit.ModelCursor;
import io.varve.testkit.Write;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups beside each other, over each other, and among cells, tombstones and range deletions. */
class GroupProperties {
    @Tag("slow")
    @Property(tries = 80, seed = "2", shrinking = ShrinkingMode.OFF)
    void manyMoreGroupsReadAsTheModelDoes(@ForAll long seed) {
        groupsThatOverlapAnythingReadAsTheModelDoes(seed);
    }

    @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF)
    void groupsThatOverlapAnythingReadAsTheModelDoes(@ForAll long seed) {
        var random = new RandomWrites(seed);
        try (var rig = new Rig(1)) {
            List<Long> sequences = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                rig.writeGroup(random.group()).write(random.writes(i % 3));
                sequences.add(rig.lastSequence());
            }
            for (long sequence : List.of(sequences.get(10), sequences.get(39))) {
                rig.assertStreams(sequence, List.of(KeyRange.ALL, random.range(), random.range(), random.range()));
                for (int i = 0; i < 60; i++) {
                    String row = random.row();
                    rig.assertLookup(sequence, row, random.key(row));
                }
            }
        }
    }

    @Test
    void aGroupTakesOneNodeAndSoDoesItsOverwrite() {
        try (var grouped = new Rig(1);
                var single = new Rig(1)) {
            for (int i = 0; i < 400; i++) {
                grouped.writeGroup(jobs(i / 2 * 50, 50, i));
                single.write(jobs(i / 2 * 50, 50, i));
            }
            assertThat(grouped.memtable.cellCount()).isEqualTo(20_000);
            assertThat(grouped.memtable.allocatedBytes()).isLessThan(single.memtable.allocatedBytes() / 4);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void groupsWhoseCellsAreDeletedOneByOneAreLeapt(boolean reversed) {
        try (var rig = new Rig(1)) {
            for (int i = 0; i < 40; i++) {
                rig.writeGroup(jobs(i * 50, 50, 0));
            }
            for (int job = 0; job < 1990; job++) {
                int done = reversed ? 1999 - job : job;
                rig.write(List.of(Write.range("aa", name(done), name(done + 1), 1, 0)));
            }
            List<String> cells = Rig.withoutBoundaries(
                    ModelCursor.read(rig.memtable.cursor(Long.MAX_VALUE), KeyRange.ALL, reversed));
            assertThat(cells).hasSize(50);
        }
    }

    private static List<Write> jobs(int first, int count, long timestamp) {
        return IntStream.range(first, first + count)
                .mapToObj(job -> Write.cell("aa", name(job), timestamp, "01"))
                .toList();
    }

    private static String name(int job) {
        return HexFormat.of().toHexDigits(job);
    }
}
