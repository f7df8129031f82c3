package io.varve.threads;

import static io.varve.threads.Workload.WRITERS;
import static io.varve.threads.Workload.assertNotBehind;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Durability;
import io.varve.Varve;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckpointUnderLoadTest extends Stores {
    private static final int CHECKPOINTS = 10;

    @ParameterizedTest
    @EnumSource
    void aCheckpointOpensToAPrefixOfTheCommitOrder(Durability durability) {
        List<long[]> acknowledgedBefore = new ArrayList<>();
        List<long[]> begunAfter = new ArrayList<>();
        try (Varve db = open("store", options().durability(durability))) {
            var workload = new Workload(db);
            try (var crew = new Crew()) {
                IntStream.range(0, WRITERS).forEach(writer -> crew.repeat(() -> workload.write(writer)));
                crew.repeat(workload.rewritten::compact);
                for (int i = 0; i < CHECKPOINTS; i++) {
                    long compacted = db.metrics().compactedBytes();
                    crew.await(() -> db.metrics().compactedBytes() > compacted);
                    acknowledgedBefore.add(workload.acknowledged());
                    db.checkpoint(root.resolve("checkpoint" + i));
                    begunAfter.add(workload.begun());
                }
            }
            workload.verify();
        }
        assertThat(acknowledgedBefore.get(CHECKPOINTS - 1)).isNotEqualTo(acknowledgedBefore.get(0));

        // Only now, when compaction has long since replaced the files that they share with the store.
        for (int i = 0; i < CHECKPOINTS; i++) {
            try (Varve restored = open("checkpoint" + i, options().createIfMissing(false))) {
                var workload = new Workload(restored);
                long[] last = workload.verify();
                assertNotBehind(last, acknowledgedBefore.get(i));
                assertNotBehind(begunAfter.get(i), last);
                workload.write(0);
                assertThat(workload.verify()[0]).isEqualTo(last[0] + 1);
            }
        }
    }
}
