package io.varve.compatibility.stores;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Type;
import io.varve.cql.Cql;
import io.varve.cql.Result;
import io.varve.cql.Session;
import java.util.List;
import java.util.stream.IntStream;

/** What the CQL tables of the store of format 1 hold, an hour after {@code tables.cql} made them. */
final class Format1Tables {
    private final Cql cql;
    private final Session session;

    Format1Tables(Cql cql) {
        this.cql = cql;
        session = cql.session();
        session.execute("USE shop");
    }

    void check() {
        checkTypes();
        checkCollectionsAndIndexes();
        checkStaticsAndView();
        checkAlteredTables();
        assertThat(rows("SELECT c000, c258, c259 FROM wide")).containsExactly("0|null|259");
        assertThat(rows("SELECT * FROM named")).containsExactly("k|1|x");
        assertThat(rows("SELECT * FROM rates")).containsExactly("k|2.50|1");
        assertThat(rows("SELECT * FROM hits")).containsExactly("home|3");
        assertThat(rows("SELECT * FROM legacy WHERE k = 'k'"))
                .containsExactly("k|1|null|short", "k|1|2024-02-29|whole");
        assertThat(
                        rows(
                                "SELECT comment FROM system_schema.tables WHERE keyspace_name = 'shop' AND table_name = 'users'"))
                .containsExactly("people");
    }

    /** Indexes and views must follow changes to the rows that they were stored with. */
    void change() {
        session.execute("UPDATE users SET city = 'Oslo' WHERE name = 'bob'");
        session.execute("UPDATE users SET visits = visits + [3] WHERE name = 'ann'");
        session.execute("UPDATE orders SET item = 'oil' WHERE user = 'ann' AND id = 1");
        session.execute("UPDATE labels SET label = 'new' WHERE id = 1 AND c IN (0, 1)");
        session.execute("UPDATE hits SET n = n + 1 WHERE page = 'home'");
    }

    void checkChanged() {
        assertThat(rows("SELECT name FROM users WHERE city = 'Oslo'")).containsExactlyInAnyOrder("ann", "bob");
        assertThat(rows("SELECT name FROM users WHERE city = 'Lima'")).isEmpty();
        assertThat(rows("SELECT visits FROM users WHERE name = 'ann'")).containsExactly("[0, 1, 2, 3]");
        assertThat(rows("SELECT * FROM by_item")).containsExactlyInAnyOrder("oil|ann|1", "jam|ann|2");
        assertThat(rows("SELECT * FROM by_label")).containsExactly("new|1|1");
        assertThat(rows("SELECT * FROM hits")).containsExactly("home|4");
    }

    private void checkTypes() {
        String uuids = "00000000-0001-1000-8000-000000000000|-4|00000000-0000-4000-8000-000000000000";
        assertThat(rows("SELECT a, b, to_json(c), d, e, f, g, to_json(h), i, to_json(j), l, m, n, o, p, q, r, s"
                        + " FROM natives WHERE k = 1"))
                .containsExactly("a|-2|\"0x00ff\"|true|2024-02-29|2.50|-0.5|\"1mo2d3h\"|1.5|\"127.0.0.1\"|-3|é"
                        + "|06:04:00.500|2001-02-14T06:04:00Z|" + uuids + "|123456789012345678901234567890");
        assertThat(rows("SELECT a, b, to_json(c), d, e, f, g, i, to_json(j), l, m, n, o, p, q, r, s, t, u, v, w, x"
                        + " FROM sorted WHERE k = 1 AND k2 = 'x' AND a = 'a' AND b = -2 AND c = 0x00ff AND d = true"
                        + " AND e = '2024-02-29' AND f = 2.5"))
                .containsExactly("a|-2|\"0x00ff\"|true|2024-02-29|2.50|-0.5|1.5|\"127.0.0.1\"|-3|é"
                        + "|06:04:00.500|2001-02-14T06:04:00Z|" + uuids + "|-123456789012345678901234567890"
                        + "|[1, null]|[2, 1]|[a, b]|{1=2}|{street=Main, zip=1, floor=null}");
    }

    private void checkCollectionsAndIndexes() {
        assertThat(rows("SELECT name, city, tags, visits, prices, home, former, spot, fax FROM users"))
                .containsExactlyInAnyOrder(
                        "ann|Oslo|[b]|[0, 1, 2]|{jam=2, tea=4.50}|{street=Main, zip=1, floor=3}"
                                + "|[{street=Old, zip=2, floor=null}]|[1, x]|null",
                        "bob|Lima|null|null|null|null|null|null|null");
        assertThat(rows("SELECT name FROM users WHERE city = 'Lima'")).containsExactly("bob");
        assertThat(rows("SELECT name FROM users WHERE tags CONTAINS 'a'")).isEmpty();
        for (String indexed :
                List.of("city = 'Oslo'", "tags CONTAINS 'b'", "prices CONTAINS KEY 'jam'", "prices['tea'] = 4.50")) {
            assertThat(rows("SELECT name FROM users WHERE " + indexed)).containsExactly("ann");
        }
    }

    private void checkAlteredTables() {
        for (String indexed :
                List.of("owner = 'ann'", "path = [3]", "ranks CONTAINS 4", "c = 2", "topic = 'tea'", "k = 1")) {
            assertThat(rows("SELECT * FROM notes WHERE " + indexed)).containsExactly("1|2|ann|[3]|{a=4}|[1.50]|tea");
        }
        assertThat(rows("SELECT ttl(topic) FROM notes")).containsExactly("82800");
        assertThat(rows("SELECT default_time_to_live, gc_grace_seconds FROM system_schema.tables"
                        + " WHERE keyspace_name = 'shop' AND table_name = 'notes'"))
                .containsExactly("86400|7200");
        assertThat(rows("SELECT id, c, label FROM labels")).containsExactly("1|0|unselected", "1|1|");
        assertThat(rows("SELECT * FROM by_label")).containsExactly("|1|1");
        assertThat(rows("SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = 'shop'"))
                .containsExactly("{class=org.apache.cassandra.locator.SimpleStrategy, replication_factor=3}");
    }

    private void checkStaticsAndView() {
        assertThat(rows("SELECT user, id, plan, item, writetime(item), ttl(item) FROM orders"))
                .containsExactly("ann|5|gold|null|null|null", "ann|2|gold|jam|20|82800", "ann|1|gold|tea|10|null");
        assertThat(rows("SELECT * FROM by_item WHERE item IN ('jam', 'tea')"))
                .containsExactly("jam|ann|2", "tea|ann|1");

        byte[] state = cql.store()
                .keyspace("files")
                .keyValues("saved", Type.UTF8, Type.BYTES)
                .get("paging state")
                .orElseThrow();
        var rest = session.prepare("SELECT id FROM shop.orders WHERE user = 'ann'")
                .bind()
                .after(state);
        assertThat(rows(rest.execute())).containsExactly("2", "1");
    }

    private List<String> rows(String query) {
        return rows(session.execute(query));
    }

    private static List<String> rows(Result result) {
        return result.stream()
                .map(row -> IntStream.range(0, result.columns().size())
                        .mapToObj(column -> String.valueOf(row.get(column)))
                        .collect(joining("|")))
                .toList();
    }
}
