package io.varve.bench.server;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.system.Samples;
import io.varve.bench.system.ScratchFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Loads the same vectors into each server, and searches them one query at a time. */
@Command(
        name = "vectors",
        description = "Compares the vector search of bin/varve serve with Cassandra's.",
        showDefaultValues = true,
        sortOptions = false)
public final class VectorsCommand implements Callable<Integer> {
    private static final int NEIGHBOURS = 10;
    private static final int IN_FLIGHT = 64;
    /** Each vector has one of these, for the searches that filter. */
    private static final int KINDS = 100;

    @Option(names = "--servers", split = ",", paramLabel = "NAME", description = "Which to run.")
    List<Contender> contenders = List.of(Contender.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Launches of each, which take turns.")
    int rounds = 1;

    @Option(names = "--vectors", paramLabel = "N", description = "How many are stored.")
    int count = 100_000;

    @Option(names = "--dimension", paramLabel = "N", description = "Floats in each.")
    int dimension = 384;

    @Option(names = "--queries", paramLabel = "N", description = "Searches that count, after as many that do not.")
    int queries = 100;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes.")
    Path parentFolder = ScratchFolder.systemParent();

    private final Figures figures = new Figures();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (rounds < 1 || queries < 1 || dimension < 2 || count < KINDS * NEIGHBOURS) {
            throw new IllegalArgumentException(
                    "--rounds and --queries must be above zero, --dimension above one, and --vectors at least "
                            + KINDS * NEIGHBOURS);
        }
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        var embeddings = new Embeddings(dimension);
        List<float[]> vectors = Stream.generate(embeddings::next).limit(count).toList();
        List<float[]> targets =
                Stream.generate(embeddings::next).limit(2L * queries).toList();
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : contenders) {
                try (var launch = new Launch(contender, parentFolder);
                        CqlSession session = launch.connect()) {
                    figures.record(contender, "load until idle, s", load(contender, launch, session, vectors));
                    search(contender, session, vectors, targets, 1);
                    search(contender, session, vectors, targets, KINDS);
                    figures.record(contender, "peak resident, MB", launch.peakResidentMegabytes());
                }
            }
        }
        figures.print(contenders, rounds);
        return 0;
    }

    private double load(Contender contender, Launch launch, CqlSession session, List<float[]> vectors)
            throws InterruptedException {
        session.execute(
                "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        session.execute("CREATE TABLE bench.texts (id int PRIMARY KEY, kind int, e vector<float, " + dimension + ">)");
        session.execute("CREATE INDEX ON bench.texts (e) USING 'sai'");
        session.execute("CREATE INDEX ON bench.texts (kind) USING 'sai'");
        PreparedStatement insert = session.prepare("INSERT INTO bench.texts (id, kind, e) VALUES (?, ?, ?)");
        double start = launch.seconds();
        // Cassandra fails a write when more threads than it has cores add to a graph at once.
        Traffic.run(
                contender == Contender.CASSANDRA ? Runtime.getRuntime().availableProcessors() : IN_FLIGHT,
                id -> id < count,
                id -> session.executeAsync(
                        insert.bind((int) id, (int) id % KINDS).setBytesUnsafe(2, bytes(vectors.get((int) id)))));
        // Flushes and compactions, in which Cassandra builds its graphs, belong to the load.
        double busy;
        double idleSince;
        do {
            idleSince = launch.seconds();
            busy = launch.cpuSeconds();
            Thread.sleep(2000);
        } while (launch.cpuSeconds() - busy > 0.2);
        return idleSince - start;
    }

    /** @param oneIn how many vectors there are for each that the search may give */
    private void search(
            Contender contender, CqlSession session, List<float[]> vectors, List<float[]> targets, int oneIn) {
        PreparedStatement search = session.prepare("SELECT id FROM bench.texts " + (oneIn > 1 ? "WHERE kind = 0" : "")
                + " ORDER BY e ANN OF ? LIMIT " + NEIGHBOURS);
        List<Double> millis = new ArrayList<>();
        List<List<Integer>> answers = new ArrayList<>();
        for (float[] target : targets) {
            long start = System.nanoTime();
            answers.add(session.execute(search.bind().setBytesUnsafe(0, bytes(target)))
                    .map(row -> row.getInt(0))
                    .all());
            millis.add((double) (System.nanoTime() - start) / 1e6);
        }
        List<float[]> eligible = IntStream.iterate(0, id -> id < count, id -> id + oneIn)
                .mapToObj(vectors::get)
                .toList();
        long right = 0;
        for (int i = queries; i < targets.size(); i++) {
            WrongAnswerException.checkCount(Set.copyOf(answers.get(i)).size(), NEIGHBOURS, "a search");
            Set<Integer> nearest = Embeddings.nearest(eligible, targets.get(i), NEIGHBOURS);
            right += answers.get(i).stream()
                    .filter(id -> id % oneIn == 0 && nearest.contains(id / oneIn))
                    .count();
        }
        String title = oneIn > 1 ? "search of one in " + oneIn : "search of all";
        figures.record(contender, title + ", median ms", Samples.median(millis.subList(queries, millis.size())));
        figures.record(contender, title + ", recall, %", 100.0 * (double) right / (queries * NEIGHBOURS));
    }

    private static ByteBuffer bytes(float[] vector) {
        ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * vector.length);
        bytes.asFloatBuffer().put(vector);
        return bytes;
    }
}
