package io.varve.cql.internal.schema;

import static java.util.Objects.requireNonNull;

import io.varve.cql.internal.type.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Replaces letters and signs with their nearest ASCII ones. Each line of the table has a replacement and then its
 * characters, as recorded from Cassandra 5.0.9. Indexes store the results, so the table must never change.
 */
final class AsciiFolding {
    private static final Map<Character, String> REPLACEMENTS = load();

    private AsciiFolding() {}

    static String fold(String text) {
        var folded = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            String replacement = REPLACEMENTS.get(text.charAt(i));
            if (replacement == null) {
                folded.append(text.charAt(i));
            } else {
                folded.append(replacement);
            }
        }
        return folded.toString();
    }

    private static Map<Character, String> load() {
        Map<Character, String> replacements = new HashMap<>();
        try (InputStream table = requireNonNull(AsciiFolding.class.getResourceAsStream("ascii-folding.txt"))) {
            Bytes.toText(table.readAllBytes())
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .forEach(line -> line[1].chars().forEach(each -> replacements.put((char) each, line[0])));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Map.copyOf(replacements);
    }
}
