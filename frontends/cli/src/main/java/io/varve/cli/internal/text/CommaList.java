package io.varve.cli.internal.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Several strings in one, written as a line of CSV. */
public final class CommaList {
    private CommaList() {}

    public static String join(List<String> parts) {
        return CSVFormat.RFC4180.format(parts.toArray());
    }

    public static List<String> split(String text) {
        try (CSVParser parser = CSVParser.parse(text, CSVFormat.RFC4180)) {
            List<CSVRecord> lines = parser.getRecords();
            if (lines.size() > 1) {
                throw new Failure(Text.quote(text) + " has a line break outside quotes");
            }
            return lines.isEmpty() ? List.of() : lines.get(0).toList();
        } catch (IOException | UncheckedIOException e) {
            throw new Failure(Text.quote(text) + " has a quote out of place");
        }
    }
}
