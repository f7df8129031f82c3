package io.varve.cql;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Statements with the answers that Cassandra gave. The README beside the files has the format. */
record CaseFile(String name, List<Step> steps) {
    static final Path FOLDER = Path.of(System.getProperty("cases", "src/test/resources/cases"));

    /** A directive such as {@code flush} has no answer. */
    record Step(int line, String text, List<String> answer) {}

    static List<CaseFile> all() {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.filter(file -> file.toString().endsWith(".cqltest"))
                    .sorted()
                    .map(CaseFile::read)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }

    private static CaseFile read(Path file) {
        List<Step> steps = new ArrayList<>();
        try {
            int number = 0;
            for (String line : Files.readAllLines(file)) {
                number++;
                if (line.startsWith("> ")) {
                    steps.add(new Step(number, line.substring(2), new ArrayList<>()));
                } else if (line.startsWith(". ")) {
                    Step start = steps.remove(steps.size() - 1);
                    steps.add(new Step(start.line, start.text + "\n" + line.substring(2), start.answer));
                } else if (line.matches("flush|compact|advance \\d+")) {
                    steps.add(new Step(number, line, List.of()));
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    steps.get(steps.size() - 1).answer.add(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new CaseFile(file.getFileName().toString(), steps);
    }
}
