package io.varve.cli.internal.shell;

import io.varve.cli.internal.text.Text;
import io.varve.cql.CqlText;
import io.varve.cql.Row;
import io.varve.cql.Script;
import io.varve.cql.Session;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers keyspaces, tables, or columns and keywords, by the word before the one that is being typed. */
record Completion(Session session) implements Completer {
    private static final Pattern WORD = Pattern.compile("(?:[\\w.]|\"[^\"]*+\")++|\\S");
    private static final Set<String> BEFORE_KEYSPACE = Set.of("use", "keyspace");
    private static final Set<String> BEFORE_TABLE =
            Set.of("from", "into", "update", "table", "view", "truncate", "on", "flush", "compact");
    private static final List<String> FIRST_WORDS = List.of(
            "alter apply begin clear compact create delete describe drop exit expand flush format help insert paging select truncate update use"
                    .split(" "));

    /** Each name as it goes into a statement. */
    private record Column(String keyspace, String table, String name) {}

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String word = line.word();
        String before = line.line().substring(0, line.cursor() - word.length());
        offers(before, word, line.line().substring(line.cursor()))
                .filter(offer -> offer.regionMatches(true, 0, word, 0, word.length()))
                .filter(offer -> offer.chars().noneMatch(Text::isControl))
                .distinct()
                // A keyspace's dot is followed by a table, and not by a space.
                .forEach(offer ->
                        candidates.add(new Candidate(offer, offer, null, null, null, null, !offer.endsWith("."))));
    }

    private Stream<String> offers(String before, String word, String after) {
        List<String> earlier = words(before);
        String previous = earlier.isEmpty() ? ";" : earlier.get(earlier.size() - 1);
        if (previous.equals(";")) {
            return inCaseOf(word, FIRST_WORDS.stream());
        } else if (BEFORE_KEYSPACE.contains(previous)) {
            return keyspaces();
        } else if (BEFORE_TABLE.contains(previous)) {
            return tables(word);
        }
        Stream<String> keywords = inCaseOf(word, Script.keywords().stream());
        if (previous.equals("describe") || (previous.equals("desc") && earlier.size() == 1)) {
            return Stream.concat(tables(word), keywords);
        }
        List<String> columns = columns(words(before + " " + after));
        return word.isEmpty() && !columns.isEmpty() ? columns.stream() : Stream.concat(columns.stream(), keywords);
    }

    private Stream<String> keyspaces() {
        return session.execute("SELECT keyspace_name FROM system_schema.keyspaces").stream()
                .map(row -> name(row, 0));
    }

    private Stream<String> tables(String word) {
        if (word.contains(".")) {
            return schema().map(column -> column.keyspace + "." + column.table);
        }
        return Stream.concat(
                schema().filter(this::isInUse).map(Column::table), keyspaces().map(keyspace -> keyspace + "."));
    }

    /** Those of the tables that the statement names or, until it names one, those of the current keyspace. */
    private List<String> columns(List<String> words) {
        List<String> named = schema().filter(column -> words.contains(column.keyspace + "." + column.table)
                        || (isInUse(column) && words.contains(column.table)))
                .map(Column::name)
                .toList();
        return named.isEmpty()
                ? schema().filter(this::isInUse).map(Column::name).toList()
                : named;
    }

    private Stream<Column> schema() {
        return session.execute("SELECT keyspace_name, table_name, column_name FROM system_schema.columns").stream()
                .map(row -> new Column(name(row, 0), name(row, 1), name(row, 2)));
    }

    private boolean isInUse(Column column) {
        return session.keyspace().map(CqlText::name).equals(Optional.of(column.keyspace));
    }

    private static String name(Row row, int index) {
        return CqlText.name(String.valueOf(row.get(index)));
    }

    private static List<String> words(String text) {
        return WORD.matcher(text)
                .results()
                .map(match -> match.group().contains("\"")
                        ? match.group()
                        : match.group().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Stream<String> inCaseOf(String typed, Stream<String> keywords) {
        boolean lower = !typed.isEmpty() && Character.isLowerCase(typed.charAt(0));
        return lower ? keywords : keywords.map(keyword -> keyword.toUpperCase(Locale.ROOT));
    }
}
