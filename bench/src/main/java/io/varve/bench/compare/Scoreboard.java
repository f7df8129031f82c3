package io.varve.bench.compare;

import static java.util.Comparator.comparing;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.system.Samples;
import io.varve.bench.workload.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** The runs of one size of table and one kind of keys. A figure that no run has is NaN. */
record Scoreboard(long cells, Keys keys, List<ResultFolder.Saved> trials) {
    /** What Varve is measured against. Where that is several engines, the best in each workload counts. */
    enum Peer {
        ROCKSDB("best RocksDB"),
        /** Told apart only where RocksDB may also keep whole records. */
        ROCKSDB_CELLS("RocksDB by cells"),
        CASSANDRA("Cassandra"),
        MVSTORE("MVStore"),
        CASSANDRA_CQL("Cassandra, both in CQL");

        final String title;

        Peer(String title) {
            this.title = title;
        }

        boolean includes(Engine engine, Workload workload) {
            return this == ROCKSDB_CELLS
                    ? workload.hasRecords() && ROCKSDB.includes(engine, workload) && !engine.keepsRecords()
                    : workload.runsOn(engine)
                            && engine.name().startsWith(name())
                            && engine.usesCql() == (this == CASSANDRA_CQL);
        }
    }

    /** Smallest tables first. */
    static List<Scoreboard> of(List<ResultFolder.Saved> trials) {
        return trials.stream()
                .map(ResultFolder.Saved::id)
                .map(id -> new Scoreboard(
                        id.cells(),
                        id.keys(),
                        select(trials, other -> other.cells() == id.cells() && other.keys() == id.keys())))
                .distinct()
                .sorted(comparing(Scoreboard::cells).thenComparing(Scoreboard::keys))
                .toList();
    }

    String title() {
        return String.format(Locale.ROOT, "%,d cells, %s keys", cells, keys);
    }

    double median(Engine engine, Workload workload, Figure figure) {
        return Samples.median(samples(engine, workload, figure));
    }

    String medianAndRange(Engine engine, Workload workload, Figure figure) {
        return Samples.medianAndRange(samples(engine, workload, figure));
    }

    /** Of the median throughputs. NaN if one of the peer's engines has other results but lacks this one. */
    double ratio(Workload workload, Peer peer) {
        double best = Arrays.stream(Engine.values())
                .filter(engine -> peer.includes(engine, workload) && runs(engine) > 0)
                .mapToDouble(engine -> median(engine, workload, Figure.PER_SECOND))
                .max()
                .orElse(Double.NaN);
        return median(peer == Peer.CASSANDRA_CQL ? Engine.VARVE_CQL : Engine.VARVE, workload, Figure.PER_SECOND) / best;
    }

    /** The most runs that any load has had on this engine. */
    long runs(Engine engine) {
        return select(trials, id -> id.engine() == engine).stream()
                .map(trial -> trial.id().run())
                .distinct()
                .count();
    }

    private List<Double> samples(Engine engine, Workload workload, Figure figure) {
        return select(trials, id -> id.engine() == engine).stream()
                .flatMap(trial -> trial.measurements().stream())
                .filter(each -> each.workload() == workload && each.figure() == figure && !Double.isNaN(each.value()))
                .map(Measurement::value)
                .toList();
    }

    private static List<ResultFolder.Saved> select(List<ResultFolder.Saved> trials, Predicate<TrialId> wanted) {
        return trials.stream().filter(trial -> wanted.test(trial.id())).toList();
    }
}
