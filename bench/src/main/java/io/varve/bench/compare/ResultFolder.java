package io.varve.bench.compare;

import io.varve.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A text file for each trial that ended well: a line on how it was run, and then one for each measurement. */
record ResultFolder(Path path) {
    record Saved(TrialId id, String conditions, List<Measurement> measurements) {}

    /** Replaces an earlier result of the same trial. */
    void save(Saved trial) throws IOException {
        Path partial = Files.createDirectories(path).resolve(trial.id().fileName() + ".tmp");
        Files.write(
                partial,
                Stream.concat(
                                Stream.of(trial.conditions()),
                                trial.measurements().stream().map(Measurement::toLine))
                        .toList());
        Files.move(partial, path.resolve(trial.id().fileName()), StandardCopyOption.ATOMIC_MOVE);
    }

    boolean has(TrialId id, List<Workload> workloads) throws IOException {
        Path file = path.resolve(id.fileName());
        return Files.exists(file)
                && read(file).measurements().stream()
                        .map(Measurement::workload)
                        .toList()
                        .containsAll(workloads);
    }

    List<Saved> all() throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        var trials = new ArrayList<Saved>();
        try (Stream<Path> files = Files.list(path)) {
            for (Path file : files.filter(each -> each.toString().endsWith(TrialId.SUFFIX))
                    .sorted()
                    .toList()) {
                trials.add(read(file));
            }
        }
        return trials;
    }

    private static Saved read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        try {
            return new Saved(
                    TrialId.ofFileName(file.getFileName().toString()),
                    lines.get(0),
                    lines.stream()
                            .flatMap(line -> Measurement.fromLine(line).stream())
                            .toList());
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException(file + " is not a trial's result: " + e.getMessage(), e);
        }
    }
}
