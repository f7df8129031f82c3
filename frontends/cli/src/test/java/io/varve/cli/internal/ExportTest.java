package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.RowOrder;
import io.varve.Tuple;
import io.varve.Type;
import io.varve.Varve;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
    @TempDir
    Path store;

    @Test
    void exportNestsRowsFamiliesAndColumns() {
        String json = export((db, app) -> {
            var users = app.family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
            var stats = app.family("Stats", Type.UTF8, Type.UTF8, Type.LONG);
            db.batch()
                    .timestampMicros(1)
                    .put(users, "mccv", "emailAddress", "mccv@example.com")
                    .put(users, "mccv", "webSite", "http://example.com")
                    .put(stats, "mccv", "visits", 243L)
                    .commit();
            db.batch()
                    .timestampMicros(2)
                    .put(users, "user2", "emailAddress", "user2@example.com")
                    .put(users, "user2", "twitter", "user2")
                    .commit();
            users.put("deleted", "twitter", "x");
            users.deleteRow("deleted");
        });
        assertThat(json).isEqualTo("""
                { "keyspace": "app", "rows": [
                  { "key": "mccv", "families": [
                    { "name": "Stats", "columns": [
                      { "name": "visits", "value": 243, "timestamp": 1 }
                    ] },
                    { "name": "Users", "columns": [
                      { "name": "emailAddress", "value": "mccv@example.com", "timestamp": 1 },
                      { "name": "webSite", "value": "http://example.com", "timestamp": 1 }
                    ] }
                  ] },
                  { "key": "user2", "families": [
                    { "name": "Users", "columns": [
                      { "name": "emailAddress", "value": "user2@example.com", "timestamp": 2 },
                      { "name": "twitter", "value": "user2", "timestamp": 2 }
                    ] }
                  ] }
                ] }
                """);
    }

    @Test
    void exportNestsSuperColumns() {
        String json = export((db, app) -> {
            var tags = app.superFamily("Tags", Type.UTF8, Type.BYTES, Type.UTF8, Type.BYTES);
            db.batch()
                    .timestampMicros(3)
                    .put(tags.subcolumns(bytes("cassandra")), "mccv", "incubator", bytes("a"))
                    .put(tags.subcolumns(bytes("cassandra")), "mccv", "jira", bytes("b"))
                    .put(tags.subcolumns(bytes("thrift")), "mccv", "jira", bytes("c"))
                    .commit();
        });
        assertThat(json).isEqualTo("""
                { "keyspace": "app", "rows": [
                  { "key": "mccv", "families": [
                    { "name": "Tags", "superColumns": [
                      { "name": "cassandra", "columns": [
                        { "name": "incubator", "value": "a", "timestamp": 3 },
                        { "name": "jira", "value": "b", "timestamp": 3 }
                      ] },
                      { "name": "thrift", "columns": [
                        { "name": "jira", "value": "c", "timestamp": 3 }
                      ] }
                    ] }
                  ] }
                ] }
                """);
    }

    @Test
    void exportBringsARowTogetherAcrossTypesAndOrders() {
        String json = export((db, app) -> {
            var a = app.keyValues("A", Type.ASCII.descending(), Type.INT);
            var b = app.keyValues(
                    "B", Type.BYTES, Type.INT, FamilyOptions.defaults().rowOrder(RowOrder.TOKEN));
            var c = app.keyValues("C", Type.UTF8, Type.INT);
            var d = app.keyValues("D", Type.tuple(Type.INT, Type.UTF8), Type.INT);
            var e = app.keyValues("E", Type.tuple(Type.LONG, Type.BYTES), Type.INT);
            db.batch()
                    .put(a, "x", 0)
                    .put(a, "y", 0)
                    .put(b, bytes("x"), 0)
                    .put(b, bytes("é"), 0)
                    .put(c, "é", 0)
                    .put(c, "y", 0)
                    .put(c, "z", 0)
                    .put(d, Tuple.of(1, "x"), 0)
                    .put(e, Tuple.of(1L, bytes("x")), 0)
                    .put(e, Tuple.of(1L + (1L << 32), bytes("x")), 0)
                    .commit();
        });
        String outline = json.replaceAll("\\{ \"name\": \"v\".*|\"[a-z]+\":|[^\\p{Alnum}é]", " ");
        assertThat(outline).isEqualToNormalizingWhitespace("app  y A C  x A B  é B C  z C  1 x D E  4294967297 x E");
    }

    @Test
    void exportPrintsEveryVersionAndNoValueThatCouldBeMisread() {
        String json = export((db, app) -> {
            var bytes = app.family(
                    "B",
                    Type.INT,
                    Type.INT,
                    Type.BYTES,
                    FamilyOptions.defaults().versions(3));
            var text = app.family("T", Type.INT, Type.tuple(Type.BOOLEAN, Type.DOUBLE), Type.UTF8);
            db.batch()
                    .timestampMicros(1)
                    .put(bytes, 0, 0, bytes("0xff"))
                    .timestampMicros(2)
                    .put(bytes, 0, 0, new byte[] {-1})
                    .ttl(Duration.ofDays(1))
                    .put(text, 0, Tuple.of(true, Double.NaN), "中\033\u007f\u009b")
                    .commit();
        });
        assertThat(json)
                .containsSubsequence(
                        "{ \"name\": 0, \"value\": { \"hex\": \"ff\" }, \"timestamp\": 2 }",
                        "{ \"name\": 0, \"value\": \"0xff\", \"timestamp\": 1 }",
                        "{ \"name\": [ true, \"NaN\" ], \"value\": \"中\\u001B\\u007F\\u009b\", \"timestamp\": 2, \"expires\": \"2");
    }

    private String export(BiConsumer<Varve, Keyspace> writes) {
        try (Varve db = Varve.open(store)) {
            writes.accept(db, db.keyspace("app"));
        }
        return varve("export", store, "app", "--format", "json").succeeds();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
