package io.varve.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.bench.store.Engine;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;

class ScoreboardTest {
    private final Scoreboard board = new Scoreboard(EnumSet.of(Workload.SCAN), EnumSet.allOf(Engine.class));

    @Test
    void theRatioIsOfMediansAndToTheBetterRocksDb() {
        add(Engine.VARVE, 9000, 1000, 1200);
        add(Engine.ROCKSDB_LEVELED, 300);
        add(Engine.ROCKSDB_UNIVERSAL, 400);
        assertThat(board.throughput()).endsWith("| `scan` | 1,200 (1,000 to 9,000) | 300 | 400 | 3.00 |");
    }

    @Test
    void aPeerThatFailedLeavesNoRatio() {
        add(Engine.VARVE, 1200);
        add(Engine.ROCKSDB_LEVELED, 300);
        assertThat(board.throughput()).endsWith("| `scan` | 1,200 | 300 | n/a | n/a |");
    }

    private void add(Engine engine, double... runs) {
        for (double perSecond : runs) {
            board.add(engine, Result.ofReads(Workload.SCAN, perSecond));
        }
    }
}
