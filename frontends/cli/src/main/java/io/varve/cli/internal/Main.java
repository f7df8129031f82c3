package io.varve.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.shell.CqlCommand;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Text;
import io.varve.cli.internal.tools.BackupsCommand;
import io.varve.error.VarveException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.function.Predicate;
import org.jline.terminal.spi.SystemStream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command, and turns its outcome into a message and an exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (Runtime.version().feature() >= 22) { // As the engine does. Netty would try Unsafe, and the JDK would warn.
            System.getProperties().putIfAbsent("io.netty.noUnsafe", "true");
        }
        System.exit(run(System.in, new FileOutputStream(FileDescriptor.out), System.err, Console::isTerminal, args));
    }

    static int run(
            InputStream stdin,
            OutputStream stdout,
            OutputStream stderr,
            Predicate<SystemStream> terminals,
            String... args) {
        var out = new Output(stdout);
        var err = new PrintWriter(new OutputStreamWriter(stderr, UTF_8), true);
        var console = new Console(stdin, out, err, terminals);
        return new CommandLine(new Commands(console))
                .addSubcommand(new CqlCommand(console))
                .addSubcommand(new BackupsCommand(out))
                .registerConverter(FamilyName.class, FamilyName::parse)
                .registerConverter(Path.class, Main::path)
                .registerConverter(Charset.class, Main::encoding)
                .registerConverter(ZoneId.class, Main::zone)
                .setExpandAtFiles(false) // A row key may start with @.
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(new OutputStreamWriter(stdout, UTF_8), true))
                .setErr(err)
                .setExecutionStrategy(parsed -> {
                    int code = new CommandLine.RunLast().execute(parsed);
                    return finish(out, err, code);
                })
                .setParameterExceptionHandler((mistake, arguments) -> badUsage(mistake, err))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, err))
                .execute(args);
    }

    /** Java takes an empty path for the working directory, but it is more likely a shell variable that was not set. */
    private static Path path(String text) {
        if (text.isEmpty()) {
            throw new TypeConversionException("the path is empty");
        }
        return Path.of(text);
    }

    private static Charset encoding(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(Text.quote(name) + " is not an encoding, such as windows-1252 or UTF-16");
        }
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new TypeConversionException(Text.quote(name) + " is not a time zone, such as Europe/Oslo or +01:00");
        }
    }

    private static int finish(Output out, PrintWriter err, int code) {
        try {
            out.flush();
            return code;
        } catch (Failure | Output.ReaderGone e) {
            return failed(e, err);
        }
    }

    private static int badUsage(ParameterException mistake, PrintWriter err) {
        complain(mistake, err);
        UnmatchedArgumentException.printSuggestions(mistake, err);
        CommandLine command = mistake.getCommandLine();
        err.print("Usage: " + command.getHelp().synopsis("Usage: ".length()));
        err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int failed(Exception failure, PrintWriter err) {
        if (failure instanceof Output.ReaderGone) {
            return ExitCode.OK;
        }
        if (failure instanceof Failure
                || failure instanceof VarveException
                || failure instanceof TypeConversionException) {
            complain(failure, err);
        } else {
            failure.printStackTrace(err); // A fault of Varve's, not of the user's.
        }
        return ExitCode.SOFTWARE;
    }

    private static void complain(Exception e, PrintWriter err) {
        err.println("varve: " + Text.escape(String.valueOf(e.getMessage())));
    }
}
