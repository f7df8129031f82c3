package io.varve.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.workload.Workload;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class ScoreboardTest {
    private final List<ResultFolder.Saved> trials = new ArrayList<>();

    @Test
    void theRatioIsOfMediansAndToTheBetterRocksDb() {
        add(Engine.VARVE, Workload.SCAN, 9000, 1000, 1200);
        add(Engine.ROCKSDB_LEVELED, Workload.SCAN, 300);
        add(Engine.ROCKSDB_UNIVERSAL, Workload.SCAN, 400);
        assertThat(report()).endsWith("| `scan` | 1,200 (1,000 to 9,000) | 300 | 400 | 3.00 |");
    }

    @Test
    void aPeerThatFailedLeavesNoRatio() {
        add(Engine.VARVE, Workload.SCAN, 1200);
        add(Engine.ROCKSDB_LEVELED, Workload.SCAN, 300);
        add(Engine.VARVE, Workload.READ_ROW, 800);
        add(Engine.ROCKSDB_LEVELED, Workload.READ_ROW, 400);
        add(Engine.ROCKSDB_UNIVERSAL, Workload.READ_ROW, 200);
        assertThat(report())
                .contains("| `scan` | 1,200 | 300 | n/a | n/a |", "| `read-row` | 800 | 400 | 200 | 2.00 |");
    }

    @Test
    void ycsbHasARatioWithAndWithoutWholeRecords() {
        add(Engine.VARVE, Workload.YCSB_C, 1200);
        add(Engine.ROCKSDB_LEVELED, Workload.YCSB_C, 300);
        add(Engine.ROCKSDB_RECORDS_LEVELED, Workload.YCSB_C, 600);
        assertThat(report())
                .contains("| Varve / best RocksDB | Varve / RocksDB by cells |")
                .endsWith("| 2.00 | 4.00 |");
    }

    @Test
    void theChartIsWellFormedAndLabelsEachRatio() throws Exception {
        add(Engine.VARVE, Workload.SCAN, 1200);
        add(Engine.ROCKSDB_LEVELED, Workload.SCAN, 300);
        add(Engine.MVSTORE, Workload.SCAN, 2400);
        byte[] svg = Chart.of(Scoreboard.of(trials)).getBytes(StandardCharsets.UTF_8);
        Document chart =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(svg));
        assertThat(chart.getDocumentElement().getTextContent())
                .containsSubsequence("scan", "Over best RocksDB", "4.00", "Over MVStore", "0.50")
                .doesNotContain("Cassandra");
    }

    private String report() {
        return Report.of(Scoreboard.of(trials).get(0));
    }

    private void add(Engine engine, Workload workload, double... runs) {
        for (int run = 0; run < runs.length; run++) {
            var id = new TrialId(engine, workload.load(), Keys.RANDOM, 10_000, run + 1);
            trials.add(
                    new ResultFolder.Saved(id, "", List.of(new Measurement(workload, Figure.PER_SECOND, runs[run]))));
        }
    }
}
