package io.varve.cli.internal.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Options;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Text;
import io.varve.cql.Cql;
import io.varve.cql.CqlText;
import io.varve.cql.Script;
import io.varve.cql.Session;
import io.varve.error.VarveException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a script, or starts the shell if there is none. */
@Command(name = "cql", description = "Runs CQL: the statements of -e, -f or a pipe, or else a shell.")
public final class CqlCommand implements Runnable {
    private static final int MAX_SCRIPT_CHARS = 64_000_000;

    private final Console console;

    @Parameters(paramLabel = "DIR", description = "The store's directory, which is created if it is missing.")
    private Path directory = Path.of("");

    @ArgGroup
    private Source source = new Source();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table (the default), csv, tsv, spreadsheet or json.")
    private Format format = Format.TABLE;

    @Option(
            names = {"-k", "--keyspace"},
            paramLabel = "KEYSPACE",
            description = "The keyspace to start in.")
    private @Nullable String keyspace;

    @Option(names = "--encoding", paramLabel = "NAME", description = "That of the file or pipe. UTF-8 by default.")
    private Charset encoding = UTF_8;

    @Option(names = "--read-only", description = "Change no file. The store may be in use.")
    private boolean readOnly;

    public CqlCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        // The script comes first, so that one which cannot be read creates nothing.
        String script = readScript();
        Options options = Options.defaults().readOnly(readOnly).createIfMissing(keyspace == null);
        try (Cql cql = Stores.noteIfNew(directory, console::note, () -> Cql.open(directory, options))) {
            Session session = cql.session();
            if (keyspace != null) {
                session.execute("USE " + CqlText.name(Stores.storedKeyspace(cql.store(), keyspace)));
            }
            if (script == null) {
                Shell.run(cql, session, format, console);
            } else {
                runScript(script, session);
            }
        }
    }

    private @Nullable String readScript() {
        if (source.text != null) {
            return source.text;
        } else if (source.file == null && console.isInteractive()) {
            return null;
        }
        try (TextFile file = source.file == null
                ? new TextFile("the input", console.in(), 0, encoding)
                : new TextFile(source.file, encoding)) {
            return file.whole(MAX_SCRIPT_CHARS);
        }
    }

    private void runScript(String script, Session session) {
        var results = new Results(console.out(), format, console.printsToTerminal(), console::width);
        List<Script.Statement> statements = Script.split(script);
        for (int done = 0; done < statements.size(); done++) {
            Script.Statement statement = statements.get(done);
            if (Shell.isExit(statement.toString())) {
                return;
            } else if (Shell.setsExpand(statement.toString(), results)) {
                continue;
            } else if (statement.keyword().equals("help")) {
                Help.on(statement.toString().replaceAll("(?i)^\\s*help|;", "")).forEach(console.out()::line);
                continue;
            }
            try {
                results.print(statement, statement.prepare(session).execute(), Pager.NONE);
            } catch (VarveException e) {
                throw stopped(statement, Shell.explain(statement, e), done, statements.size());
            } catch (Output.ReaderGone e) {
                // The statements that follow may be writes, which must not depend on who reads the output.
            }
        }
    }

    private Failure stopped(Script.Statement statement, String cause, int done, int all) {
        String place = (source.file == null ? "" : source.file + ", ")
                + (cause.startsWith("line ") ? "" : "line " + statement.line() + ": ");
        String account = done == 0
                ? " Nothing was run."
                : " Ran " + Text.count(done, "statement") + " before it, and none after.";
        return new Failure(place + (all == 1 ? cause : Text.sentence(cause) + account));
    }

    static final class Source {
        @Option(names = "-e", paramLabel = "STATEMENTS", description = "Statements, with semicolons between them.")
        private @Nullable String text;

        @Option(names = "-f", paramLabel = "FILE", description = "A file of statements.")
        private @Nullable Path file;
    }
}
