package io.varve.cli.internal;

import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.input.FileOptions;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.table.TableImport;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Output;
import io.varve.cql.Cql;
import io.varve.cql.Row;
import io.varve.cql.Script;
import io.varve.cql.Session;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import picocli.CommandLine;

/** One open store that many small files are imported into, since opening it would take most of each test's time. */
final class Tables implements AutoCloseable {
    private static final Console QUIET = new Console(
            InputStream.nullInputStream(),
            new Output(OutputStream.nullOutputStream()),
            new PrintWriter(Writer.nullWriter()),
            stream -> false);

    private final Cql cql;
    private final Session session;

    Tables(Path store) {
        cql = Cql.open(store);
        session = cql.session();
        run(CqlTest.KEYSPACE);
    }

    void run(String script) {
        Script.split(script).forEach(statement -> statement.prepare(session).execute());
    }

    List<String> rows(String query) {
        return session.execute(query).stream().map(Row::toString).toList();
    }

    /** Returns the summary, or throws a {@link Failure}. */
    String load(String table, String text, String... flags) {
        var options = new FileOptions();
        new CommandLine(options)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(ZoneId.class, ZoneId::of)
                .parseArgs(flags);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        try (var file = new TextFile("in", new ByteArrayInputStream(bytes), bytes.length, StandardCharsets.UTF_8)) {
            return TableImport.run(cql, new FamilyName("k", table), file, options, List.of(), QUIET);
        }
    }

    @Override
    public void close() {
        cql.close();
    }
}
