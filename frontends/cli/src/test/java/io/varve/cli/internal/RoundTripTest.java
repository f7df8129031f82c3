package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.CqlDuration;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.DataType.Kind;
import io.varve.cql.Row;
import io.varve.cql.Script;
import io.varve.cql.Session;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.transfer.TableScan;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The property that an export, imported with no flag, gives the same table. {@code -Dvarve.seeds=N} tries more. */
class RoundTripTest {
    /** A file's name, and the export's options. */
    private static final List<String> FORMS = List.of(
            "t.csv",
            "t.tsv.gz --write-times",
            "t.jsonl --write-times",
            "exact.csv --format=csv",
            "sheet.csv --format=spreadsheet");

    private static final List<String> NATIVES = List.of(
            "text ascii blob boolean tinyint smallint int bigint varint decimal float double date time timestamp uuid timeuuid inet duration"
                    .split(" ", -1));
    /** Formulas come last, so that a table can do without them and still have text that looks escaped. */
    private static final List<String> PIECES = List.of(
            "a",
            "k",
            "Total",
            "null",
            "NaN",
            "1",
            " ",
            ",",
            ";",
            "\t",
            "\n",
            "\r",
            "\"",
            "\\",
            "\\N",
            "\\n",
            "\0",
            "{",
            "]",
            ":",
            "é",
            "😀",
            "\ufeff",
            "\u2028",
            "blob_as_int(0x)",
            "'",
            "=",
            "-",
            "@");

    private static final Set<Kind> NEVER_EMPTY =
            Set.of(Kind.TINYINT, Kind.SMALLINT, Kind.DATE, Kind.TIME, Kind.DURATION);

    @TempDir
    Path folder;

    private Random random = new Random(0);
    private int pieces = PIECES.size();

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("varve.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aTableOfAnyTypesComesBackWithItsNullsEmptyValuesAndTimes(long seed) {
        random = new Random(seed);
        pieces = PIECES.size() - (seed % 2 == 0 ? 0 : 4);
        String columns = Stream.concat(
                        NATIVES.stream(), Stream.generate(() -> type(2, true)).limit(12))
                .map(type -> "c" + random.nextInt(1_000_000_000) + " " + type + ", ")
                .collect(joining());
        String definition = "(k text, c " + NATIVES.get(random.nextInt(NATIVES.size() - 1))
                + ", s list<text> static, \"Odd, \"\"one\"\"\" text, u u, v vector<float, 3>, " + columns
                + "PRIMARY KEY (k, c))"
                + (seed % 3 == 1 ? " WITH default_time_to_live = 9000" : "");
        roundTrip(definition, FORMS, session -> {
            List<ColumnSpec> all = session.prepare("SELECT * FROM t").columns();
            for (int i = 0; i < 40; i++) {
                String key = text(Kind.TEXT) + (i % 2 == 0 ? "k" : "a");
                Object clustering = value(all.get(1).type(), false);
                if (i % 8 > 1) {
                    session.execute("INSERT INTO t (k, c) VALUES (?, ?) USING TTL ?", key, clustering, ttl());
                }
                for (ColumnSpec column : all.subList(2, i % 8 == 0 ? 3 : all.size())) {
                    update(session, column, key, clustering);
                }
            }
        });
    }

    @Test
    void aStaticCounterComesBackOnceAndNotForEachRow() {
        roundTrip(
                "(k text, c int, total counter static, hits counter, PRIMARY KEY (k, c))",
                FORMS.subList(1, 3),
                session -> {
                    for (int c = 0; c < 3; c++) {
                        session.execute(
                                "UPDATE t SET total += 10, hits += ? WHERE k = 'home' AND c = ?",
                                Long.MIN_VALUE + c,
                                c);
                    }
                    session.execute("UPDATE t SET total += 0 WHERE k = 'alone'");
                });
    }

    @Test
    void aLongBlobAndTheLongestNumbersComeBack() {
        roundTripValues(600_000, FORMS.subList(1, 3));
    }

    @Test
    @Tag("slow")
    void aBlobOfTheGreatestSizeComesBack() {
        roundTripValues(16 << 20, List.of("t.csv", "t.jsonl"));
    }

    @Test
    void anExportShowsItsExpiriesGuardsOnlyWhereNeededAndFollowsItsName() throws IOException {
        varve("cql", store(), "-e", CqlTest.KEYSPACE + """
                CREATE TABLE t (k int PRIMARY KEY, v text, w int); CREATE TABLE u (k int PRIMARY KEY, v text, w int);
                INSERT INTO t (k, w) VALUES (1, -2); UPDATE t USING TTL 3600 SET v = '=1,+2' WHERE k = 1""").succeeds();
        assertThat(varve("export", store(), "k.t").succeeds())
                .matches("\ufeff\"k\",v,w,expires\\(v\\),expires\\(\\*\\)\n1,\"'=1,\\+2\",-2,2\\S+Z,\n");
        assertThat(varve("export", store(), "k.t", "--format=csv").succeeds())
                .startsWith("k,v,w,")
                .contains("1,\"=1,+2\"");

        Path tabs = folder.resolve("t.TSV");
        varve("export", store(), "k.t", tabs).succeeds();
        assertThat(Files.readString(tabs)).contains("1\t'=1,'+2\t-2\t");
        varve("import", store(), "k.u", tabs).succeeds();
        assertThat(varve("cql", store(), "--format=csv", "-e", "SELECT ttl(v), ttl(w) FROM k.u")
                        .succeeds())
                .containsPattern("\n3\\d{3},\n");

        varve("export", store(), "k.t", folder.resolve("t.xlsx"), "--format=csv")
                .fails("cannot write a .xlsx file");
        varve("export", store(), "k.t", folder.resolve("t.dat")).fails("or give --format");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("store", "t.TSV");
    }

    private void roundTripValues(int blobBytes, List<String> forms) {
        var greatest = BigInteger.ONE.shiftLeft(4092 * 8 - 1).negate();
        roundTrip(
                "(k int PRIMARY KEY, b blob, v varint, d decimal)",
                forms,
                session -> session.execute(
                        "INSERT INTO t (k, b, v, d) VALUES (1, ?, ?, ?)",
                        bytes(blobBytes),
                        greatest.shiftLeft(32),
                        new BigDecimal(greatest, 7)));
    }

    private void roundTrip(String definition, List<String> forms, Consumer<Session> fill) {
        try (Cql cql = Cql.open(store())) {
            Session session = cql.session();
            Script.split(CqlTest.KEYSPACE + "CREATE TYPE u (\"Odd: one\" text, n double, at timestamp)")
                    .forEach(statement -> statement.prepare(session).execute());
            session.execute("CREATE TABLE t " + definition);
            for (int i = 0; i < forms.size(); i++) {
                session.execute("CREATE TABLE copy" + i + " " + definition);
            }
            fill.accept(session);
        }
        for (int i = 0; i < forms.size(); i++) {
            List<String> words = List.of(forms.get(i).split(" ", -1));
            Path file = folder.resolve(words.get(0));
            varve(Stream.concat(
                                    Stream.of("export", store(), "k.t", file),
                                    words.stream().skip(1))
                            .toArray())
                    .succeeds();
            varve("import", store(), "k.copy" + i, file).succeeds();
        }
        try (Cql cql = Cql.open(store())) {
            for (int i = 0; i < forms.size(); i++) {
                boolean withWriteTimes = forms.get(i).endsWith("--write-times");
                List<Object> expected = contents(cql, "t", withWriteTimes);
                List<Object> copied = contents(cql, "copy" + i, withWriteTimes);
                assertThat(copied).as(forms.get(i)).isNotEmpty().hasSameSizeAs(expected);
                for (int at = 0; at < expected.size(); at++) {
                    assertThat(copied.get(at)).as(forms.get(i)).isEqualTo(expected.get(at));
                }
            }
        }
    }

    /** The values as a query gives them, and then the times of all cells. */
    private static List<Object> contents(Cql cql, String name, boolean withWriteTimes) {
        List<Object> contents = new ArrayList<>();
        for (Row row : cql.session().execute("SELECT * FROM k." + name)) {
            IntStream.range(0, row.columns().size())
                    .forEach(i -> contents.add(
                            Arrays.asList(row.columns().get(i).type().toString(), row.serialized(i))));
        }
        StoredTable table = StoredTable.find(cql, "k", name).orElseThrow();
        try (var scan = new TableScan(cql, table)) {
            scan.forEach(row -> IntStream.rangeClosed(0, table.columns().size()).forEach(i -> {
                contents.add(Arrays.toString(row.expiryMillis(i)));
                contents.add(withWriteTimes ? Arrays.toString(row.writeMicros(i)) : "");
            }));
        }
        return contents;
    }

    /** A collection may be written twice, so that its elements differ in their times. */
    private void update(Session session, ColumnSpec column, String key, Object clustering) {
        String name = CqlText.name(column.name());
        boolean canGrow = column.type().toString().matches("(list|set|map)<.*");
        for (int i = random.nextInt(canGrow ? 3 : 2); i > 0; i--) {
            String start = "UPDATE t USING TTL ? SET " + name + (canGrow ? " += ?" : " = ?") + " WHERE k = ?";
            Object value = value(column.type(), true);
            if (name.equals("s")) {
                session.execute(start, ttl(), value, key);
            } else {
                session.execute(start + " AND c = ?", ttl(), value, key, clustering);
            }
        }
    }

    private int ttl() {
        return random.nextInt(4) == 0 ? 5000 + random.nextInt(1000) : 0;
    }

    private String type(int depth, boolean isColumn) {
        String bare = switch (depth == 0 ? -1 : random.nextInt(isColumn ? 6 : 10)) {
            case 0 -> "list<" + type(depth - 1, false) + ">";
            case 1 -> "set<" + type(depth - 1, false).replace("duration", "text") + ">";
            case 2 -> "map<" + type(depth - 1, false).replace("duration", "time") + ", " + type(depth - 1, false) + ">";
            case 3 -> "tuple<" + type(depth - 1, false) + ", " + type(depth - 1, false) + ">";
            case 4 -> "u";
            case 5 -> "vector<" + type(depth - 1, false) + ", 2>";
            default -> NATIVES.get(random.nextInt(NATIVES.size()));
        };
        return NATIVES.contains(bare) || bare.startsWith("vector") || (isColumn && random.nextBoolean())
                ? bare
                : "frozen<" + bare + ">";
    }

    private Object value(DataType type, boolean mayBeEmpty) {
        if (mayBeEmpty && type.parts().isEmpty() && !NEVER_EMPTY.contains(type.kind()) && random.nextInt(8) == 0) {
            return ByteBuffer.allocate(0);
        }
        long number = pick(
                0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong(), random.nextLong() >> random.nextInt(64));
        double real = pick(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, 1.234, Double.longBitsToDouble(number >>> 2));
        List<? extends DataType> parts = type.parts();
        return switch (type.kind()) {
            case TEXT, ASCII -> text(type.kind()) + (mayBeEmpty ? "" : "a");
            case BLOB -> bytes(1 + random.nextInt(5));
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) number;
            case SMALLINT -> (short) number;
            case INT -> (int) number;
            case BIGINT, COUNTER -> number;
            case VARINT -> BigInteger.valueOf(number).pow(3);
            case DECIMAL -> BigDecimal.valueOf(pick(number, 12_000L), pick(3, 0, -30, 400));
            case FLOAT -> (float) real;
            case DOUBLE -> real;
            case DATE -> LocalDate.ofEpochDay(number >> 32);
            case TIME -> LocalTime.ofNanoOfDay(Math.floorMod(number, 86_400_000_000_000L));
            case TIMESTAMP -> Instant.ofEpochMilli(number);
            case UUID, TIMEUUID -> new UUID((number & ~0xf000L) | 0x1000, random.nextLong());
            case INET -> ByteBuffer.wrap(bytes(pick(4, 16)));
            case DURATION -> new CqlDuration((int) (number >> 40), (int) (number >> 33), number >> 1);
            case LIST, SET ->
                Stream.generate(() -> value(parts.get(0), true))
                        .limit(random.nextInt(4))
                        .toList();
            case VECTOR ->
                Stream.generate(() -> value(parts.get(0), false))
                        .limit(type.dimension())
                        .toList();
            case TUPLE ->
                parts.stream()
                        .map(part -> random.nextInt(4) == 0 ? null : value(part, true))
                        .toList();
            case MAP, UDT -> {
                Map<Object, Object> entries = new HashMap<>();
                for (int i = random.nextInt(4); i > 0; i--) {
                    int part = type.kind() == Kind.MAP ? 1 : random.nextInt(parts.size());
                    entries.put(
                            type.kind() == Kind.MAP
                                    ? value(parts.get(0), true)
                                    : type.fieldNames().get(part),
                            value(parts.get(part), true));
                }
                yield entries;
            }
        };
    }

    private String text(Kind kind) {
        return random.ints(random.nextInt(4), 0, pieces)
                .mapToObj(PIECES::get)
                .filter(piece -> kind == Kind.TEXT || piece.charAt(0) < 0x80)
                .collect(joining());
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Path store() {
        return folder.resolve("store");
    }
}
