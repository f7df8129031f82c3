package io.varve.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Query;
import io.varve.Type;
import io.varve.Varve;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the samples that need a context, straight from their pages. */
class ManualTest {
    private static final Pattern JAVA = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final String PROGRAM = """
            import io.varve.*;
            import java.nio.file.Path;
            import java.time.*;
            import java.util.*;
            public class Sample {
                public static Object run(%s) throws Exception {
                    %s
                    return %s;
                }
            }""";

    @TempDir
    Path temp;

    @Test
    void theDataModelsSamplesRunInOrder() throws Exception {
        try (Varve db = Varve.open(temp.resolve("store"))) {
            var accounts = db.keyspace("bank").family("accounts", Type.UTF8, Type.UTF8, Type.LONG);
            accounts.put("ann", "balance", 100L);
            // Enough rows for a split into four.
            var users = db.keyspace("app").family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
            for (int i = 0; i < 2000; i++) {
                users.put("guest " + i, "city", "Oslo");
            }
            users.flush();

            var third = (Query<?, ?, ?>) run(
                    "data-model.md", "Varve db, ColumnFamily<String, String, Long> accounts", "third", db, accounts);

            assertThat(third.count()).isBetween(1L, 1000L);
            assertThat(users.get("mccv", "webSite")).hasValue("http://example.com");
            assertThat(accounts.rows().list().stream().map(Column::value)).containsExactly(60L, 30L);
            var tags = db.keyspace("app").superFamily("Tags", Type.UTF8, Type.UTF8, Type.UTF8, Type.UTF8);
            assertThat(tags.row("mccv").list().stream().map(Column::name)).containsExactly("cassandra");
            assertThat(tags.subcolumns("cassandra").row("mccv").list().stream().map(Column::name))
                    .containsExactly("incubator", "jira");
        }
    }

    @Test
    void theOperationsSamplesBackUpVerifyAndSalvage() throws Exception {
        Path directory = temp.resolve("store");
        Path target = temp.resolve("salvaged");
        Path restored = temp.resolve("restored");
        try (Varve db = Varve.open(directory)) {
            users(db).put("ann", "city", "Oslo");

            Object damage = run(
                    "operations.md",
                    "Varve db, Path backupDirectory, Path restored, Path directory, Path target",
                    "List.of(damage, found, lost)",
                    db,
                    temp.resolve("backups"),
                    restored,
                    directory,
                    target);

            assertThat(damage).isEqualTo(List.of(List.of(), List.of(), List.of()));
        }
        for (Path copy : List.of(restored, target)) {
            try (Varve db = Varve.open(copy)) {
                assertThat(users(db).get("ann", "city")).hasValue("Oslo");
            }
        }
    }

    /** A sample that is added to one of these pages needs a test too. */
    @Test
    void theOtherPagesHaveOnlyTheSamplesThatTheirModulesRun() {
        assertThat(samples("../README.md"))
                .as("ReadmeTest and ReadmeExampleTest")
                .hasSize(2);
        assertThat(samples("cql.md")).as("CQL's ManualTest").hasSize(2);
        assertThat(samples("cli.md")).isEmpty();
        assertThat(samples("server.md")).as("bin/check-release").hasSize(1);
    }

    private static ColumnFamily<String, String, String> users(Varve db) {
        return db.keyspace("app").family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
    }

    /** Runs all of a page's samples as the body of one method. */
    private Object run(String page, String parameters, String result, Object... arguments) throws Exception {
        String source = PROGRAM.formatted(parameters, String.join("\n", samples(page)), result);
        String classPath = System.getProperty("java.class.path");
        try (var loader = Javac.compile(temp.resolve("classes"), classPath, Map.of("Sample.java", source))) {
            Method run = Stream.of(loader.loadClass("Sample").getMethods())
                    .filter(method -> method.getName().equals("run"))
                    .findFirst()
                    .orElseThrow();
            return run.invoke(null, arguments);
        }
    }

    private static List<String> samples(String page) {
        return JAVA.matcher(Folders.read(Folders.PROJECT.resolve("docs").resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
