package io.varve.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample in the manual, which must be this one. */
class ManualTest {
    @TempDir
    Path data;

    @Test
    void theSampleRunsAndIsTheManuals() throws IOException {
        List<String> comments = new ArrayList<>();
        // From here.
        try (Cql cql = Cql.open(data)) {
            Session session = cql.session();
            session.execute("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy'}");
            session.execute("USE shop");
            session.execute("CREATE TABLE orders (userid text, id int, comment text, PRIMARY KEY (userid, id))");

            Prepared insert = session.prepare("INSERT INTO orders (userid, id, comment) VALUES (?, ?, ?)");
            insert.execute("ann", 1, "desk");
            insert.execute("ann", 2, "lamp");

            for (Row row : session.execute("SELECT * FROM orders WHERE userid = ? AND id > ?", "ann", 1)) {
                comments.add(row.get("comment", String.class));
            }
        }
        // To here.
        assertThat(comments).containsExactly("lamp");
        String source = Files.readString(Path.of("src/test/java/io/varve/cql/ManualTest.java"));
        String sample = source.substring(source.indexOf("try (Cql"), source.indexOf("// To here"));
        assertThat(Path.of("../../docs/cql.md")).content(UTF_8).containsIgnoringWhitespaces(sample);
    }
}
