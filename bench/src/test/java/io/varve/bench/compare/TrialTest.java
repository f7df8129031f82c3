package io.varve.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "VARVE,RANDOM",
        "ROCKSDB_LEVELED,DECIMAL",
        "ROCKSDB_UNIVERSAL,RANDOM",
        "ROCKSDB_RECORDS_LEVELED,DECIMAL",
        "MVSTORE,RANDOM",
        "VARVE_CQL,RANDOM"
    })
    void everyWorkloadRuns(Engine engine, Keys keys) {
        List<Workload> workloads = Arrays.stream(Workload.values())
                .filter(each -> each.runsOn(engine) && !each.restarts())
                .toList();
        List<Measurement> measured = new ArrayList<>();
        Measurement.Sink sink = (workload, figure, value) -> measured.add(new Measurement(workload, figure, value));
        for (Workload load : workloads.stream().filter(Workload::isLoad).toList()) {
            new Trial(engine, folder.resolve(load.toString()), load.table(keys, Workload.MIN_CELLS), 1_000_000, sink)
                    .loadAndRun(workloads.stream()
                            .filter(each -> each.load() == load)
                            .toList());
        }
        assertThat(measured)
                .allSatisfy(
                        each -> assertThat(Measurement.fromLine(each.toLine())).contains(each))
                .filteredOn(each -> each.figure() == Figure.PER_SECOND && each.value() > 0)
                .extracting(Measurement::workload)
                .isEqualTo(workloads);
    }
}
