package io.varve.cli.internal.shell;

import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.Cql;
import io.varve.cql.Result;
import io.varve.cql.Script;
import io.varve.cql.Session;
import io.varve.error.InterruptedCallException;
import io.varve.error.VarveException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.InfoCmp.Capability;
import org.jspecify.annotations.Nullable;

/** Reads statements from a terminal and runs them, until it is told to exit. */
final class Shell {
    /** What the shell itself takes, with or without a semicolon. */
    private static final Pattern COMMAND = Pattern.compile(
            "\\s*(exit|quit|help|\\?|clear|cls|expand|paging|format)(?:\\h+([\\w\\h]+?))?\\h*;?\\s*",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern EXPAND = Pattern.compile("(?i)\\s*expand\\s+(on|off|auto)\\s*;?\\s*");

    /** Stopping any other half-way would leave the user unsure of what it did. */
    private static final Set<String> CANCELLABLE = Set.of("select", "describe", "desc", "flush", "compact");

    private final Session session;
    private final Console console;
    private final ScreenPager screen;
    private final Cancellation cancellation = new Cancellation();
    private final LineReader reader;
    private final Results results;
    private boolean paging = true;

    private Shell(Terminal terminal, Session session, Format format, Console console) {
        this.session = session;
        results = new Results(console.out(), format, true, terminal::getWidth);
        this.console = console;
        screen = new ScreenPager(terminal);
        terminal.handle(Terminal.Signal.INT, signal -> {
            if (!cancellation.request()) {
                console.note("only a query, FLUSH or COMPACT can be cancelled");
            }
        });
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("varve")
                .parser(new LineParser())
                .completer(new Completion(session))
                .variable(LineReader.HISTORY_FILE, historyFile())
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P ... ")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true) // Or it would rewrite ! and \ in strings.
                .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .build();
    }

    static void run(Cql cql, Session session, Format format, Console console) {
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).dumb(true).build()) {
            console.out().line("The Varve store at " + cql.store() + ". Type HELP for help, or EXIT.");
            new Shell(terminal, session, format, console).loop();
        } catch (IOException e) {
            throw new Failure("the terminal cannot be used: " + e.getMessage());
        }
    }

    static boolean isExit(String text) {
        return text.matches("(?i)\\s*(exit|quit)\\s*;?\\s*");
    }

    /** The error's message, unless the statement is one of cqlsh's own. */
    static String explain(Script.Statement statement, VarveException error) {
        String advice = Help.insteadOf(statement.keyword(), statement.toString());
        return advice.isEmpty() ? String.valueOf(error.getMessage()) : advice;
    }

    /** Whether to read another line. A command needs no semicolon, and nor does one of another shell to be answered. */
    static boolean awaitsMore(String text) {
        List<Script.Statement> statements = Script.split(text);
        Script.Statement last = statements.isEmpty() ? null : statements.get(statements.size() - 1);
        boolean isCommand = COMMAND.matcher(text).matches()
                || (last != null
                        && (COMMAND.matcher(last.toString()).matches()
                                || !Help.insteadOf(last.keyword(), last.toString())
                                        .isEmpty()));
        return !isCommand && Script.awaitsMore(text);
    }

    /** Obeys the text if it is an EXPAND with a setting. */
    static boolean setsExpand(String text, Results results) {
        Matcher command = EXPAND.matcher(text);
        if (command.matches()) {
            results.expand = Results.Expand.valueOf(command.group(1).toUpperCase(Locale.ROOT));
        }
        return command.matches();
    }

    private void loop() {
        while (true) {
            console.out().flush();
            try {
                String text = reader.readLine(prompt());
                Matcher command = COMMAND.matcher(text);
                if (command.matches() ? !obey(command) : !runAll(text)) {
                    return;
                }
            } catch (UserInterruptException e) {
                // Ctrl-C drops what was typed.
            } catch (EndOfFileException e) {
                return;
            }
        }
    }

    private String prompt() {
        return session.keyspace()
                        .map(name -> Text.escape(name).replace("%", "%%"))
                        .orElse("varve") + "> ";
    }

    /** Returns whether to go on. */
    private boolean obey(Matcher command) {
        String argument = Objects.toString(command.group(2), "").toLowerCase(Locale.ROOT);
        switch (command.group(1).toLowerCase(Locale.ROOT)) {
            case "exit", "quit" -> {
                return false;
            }
            case "paging" -> {
                if (argument.equals("on") || argument.equals("off")) {
                    paging = argument.equals("on");
                } else {
                    console.note("paging is " + (paging ? "on" : "off") + "; PAGING takes on or off");
                }
            }
            case "format" ->
                Stream.of(Format.values())
                        .filter(each -> each.toString().equals(argument))
                        .findFirst()
                        .ifPresentOrElse(
                                chosen -> results.format = chosen,
                                () -> console.note(
                                        "the format is " + results.format + "; FORMAT takes table, csv, tsv or json"));
            case "expand" -> {
                if (!setsExpand(command.group(), results)) {
                    console.note("expand is " + results.expand.name().toLowerCase(Locale.ROOT)
                            + "; EXPAND takes on, off or auto");
                }
            }
            case "clear", "cls" -> {
                screen.terminal().puts(Capability.clear_screen);
                screen.terminal().flush();
            }
            default -> Help.on(argument).forEach(console.out()::line);
        }
        return true;
    }

    /** Stops at the first statement that fails, as a script does. Returns whether to go on. */
    private boolean runAll(String text) {
        List<Script.Statement> statements = Script.split(text);
        for (int i = 0; i < statements.size(); i++) {
            Matcher command = COMMAND.matcher(statements.get(i).toString());
            if (command.matches()) {
                if (!obey(command)) {
                    return false;
                }
            } else if (!runOne(statements.get(i)) && i + 1 < statements.size()) {
                console.note("left out the " + Text.count(statements.size() - i - 1, "statement") + " after it");
                break;
            }
        }
        return true;
    }

    private boolean runOne(Script.Statement statement) {
        try {
            if (CANCELLABLE.contains(statement.keyword())) {
                cancellation.allow();
            }
            try (Result result = statement.prepare(session).execute()) {
                results.print(statement, result, paging ? screen : Pager.NONE);
            }
            return true;
        } catch (InterruptedCallException e) {
            console.out().flush();
            console.note(statement.keyword().matches("flush|compact") ? "it goes on in the background" : "cancelled");
        } catch (VarveException e) {
            console.out().flush();
            console.note(explain(statement, e));
        } finally {
            cancellation.forbid();
        }
        return false;
    }

    /** Statements may hold secrets, so a new file is its owner's alone. Null keeps the history in memory. */
    private static @Nullable Path historyFile() {
        String name =
                System.getenv().getOrDefault("VARVE_HISTORY", System.getProperty("user.home") + "/.varve_history");
        if (name.isEmpty()) {
            return null;
        }
        Path file = Path.of(name);
        try {
            return Files.createFile(
                    file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException | UnsupportedOperationException e) {
            return file;
        } catch (IOException e) {
            return null;
        }
    }
}
