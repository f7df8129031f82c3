package io.varve.cli.internal.shell;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What the shell says about itself, about statements, and about the commands of other shells. */
final class Help {
    private static final String OVERVIEW = """
            End a statement with a semicolon. It may have several lines.
              DESCRIBE KEYSPACES;  DESCRIBE TABLES;  DESCRIBE name;   show the schema
              USE keyspace;                                           chooses a keyspace
              FLUSH [table];  COMPACT [table];                        write memtables, merge runs
              HELP select, insert, create table, ...                  shows a statement's form
              FORMAT table|csv|tsv|json                               chooses how rows are printed
              EXPAND on|off|auto                                      prints a column to a line
              PAGING on|off                                           stops after each screen, or not
              CLEAR;  EXIT, or Ctrl-D
            Tab completes, Up and Ctrl-R go through the history, and Ctrl-C cancels a query or drops a line.""";

    /** Each line is a statement that runs after those above it. */
    static final List<String> EXAMPLES = """
            CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
            USE shop;
            CREATE TYPE address (street text, town text);
            CREATE TABLE orders (user text, day date, item text, tags set<text>, PRIMARY KEY (user, day));
            CREATE INDEX by_item ON orders (item);
            ALTER TABLE orders ADD price decimal;
            INSERT INTO orders (user, day, item) VALUES ('ann', '2024-02-29', 'tea') USING TTL 3600;
            INSERT INTO orders JSON '{"user": "bob", "day": "2024-03-01"}' IF NOT EXISTS;
            UPDATE orders SET price = 4.50, tags = tags + {'gift'} WHERE user = 'ann' AND day = '2024-02-29';
            SELECT day, item FROM orders WHERE user = 'ann' AND day >= '2024-01-01' ORDER BY day DESC LIMIT 10;
            SELECT count(*) FROM orders WHERE price > 4 ALLOW FILTERING;
            DELETE FROM orders WHERE user = 'ann' AND day = '2024-02-29';
            BEGIN BATCH DELETE FROM orders WHERE user = 'ann'; DELETE FROM orders WHERE user = 'bob'; APPLY BATCH;
            DESCRIBE KEYSPACES;
            DESCRIBE TABLES;
            DESCRIBE orders;
            TRUNCATE orders;
            DROP TABLE IF EXISTS orders;
            DROP KEYSPACE shop;""".lines().toList();

    private Help() {}

    /** The examples that have the topic's words, or else the overview. */
    static List<String> on(String topic) {
        String words = topic.strip().replaceAll("[\\s_]+", " ").toUpperCase(Locale.ROOT);
        Pattern pattern = Pattern.compile("\\b" + Pattern.quote(words));
        List<String> found = EXAMPLES.stream()
                .filter(example -> !words.isEmpty() && pattern.matcher(example).find())
                .toList();
        return found.isEmpty() ? OVERVIEW.lines().toList() : found;
    }

    /** What to do in place of another shell's command. Empty for any other statement. */
    static String insteadOf(String keyword, String statement) {
        return switch (keyword) {
            case "copy" -> "COPY belongs to cqlsh; use varve import and varve export";
            case "source" -> "SOURCE belongs to cqlsh; use varve cql -f";
            case "show" ->
                statement.matches("(?is)show\\s+(?:version|host|session)\\b.*")
                        ? "SHOW belongs to cqlsh; varve --version prints the version"
                        : "CQL has no SHOW; write DESCRIBE TABLES; or DESCRIBE KEYSPACES; or DESCRIBE and a name";
            case "capture", "consistency", "login", "serial", "tracing" ->
                keyword.toUpperCase(Locale.ROOT) + " belongs to cqlsh, and has no use here; leave it out";
            default -> "";
        };
    }
}
