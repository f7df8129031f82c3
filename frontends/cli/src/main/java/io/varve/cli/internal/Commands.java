package io.varve.cli.internal;

import io.varve.Varve;
import io.varve.cli.internal.family.Export;
import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.family.Get;
import io.varve.cli.internal.family.Import;
import io.varve.cli.internal.family.Init;
import io.varve.cli.internal.family.KeyFields;
import io.varve.cli.internal.family.StorageConf;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.family.Window;
import io.varve.cli.internal.input.CsvLines;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.input.XmlElement;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Progress;
import io.varve.cli.internal.text.Text;
import io.varve.cli.internal.tools.Demo;
import io.varve.cli.internal.tools.Stats;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The commands, with their arguments and help. */
@Command(
        name = "varve",
        description = "Loads, reads and inspects a Varve store.",
        mixinStandardHelpOptions = true,
        versionProvider = Commands.Version.class,
        scope = ScopeType.INHERIT)
final class Commands {
    private static final String STORE = "The store's directory.";
    private static final String NEW_STORE = "The store's directory, which is created if it is missing.";

    private final Output out;
    private final PrintWriter err;
    private final boolean terminal;

    Commands(Output out, PrintWriter err, boolean terminal) {
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    @Command(name = "demo", description = "Shows the life of a cell, on generated data in a temporary folder.")
    void demo() {
        Demo.run(out);
    }

    @Command(name = "import", description = "Loads a CSV file, plain or gzipped. A later line wins.")
    void importCsv(
            @Parameters(paramLabel = "DIR", description = NEW_STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE.FAMILY", description = "Created if it is missing.") FamilyName family,
            @Parameters(paramLabel = "FILE", description = "A CSV file with a header.") Path file,
            @Option(names = "--row", required = true, paramLabel = "COL", description = "The field with the row key.")
                    String row,
            @Option(
                            names = "--column",
                            split = ",",
                            paramLabel = "COL",
                            description = "The fields that tell a row's lines apart, and sort them.")
                    @Nullable
                    List<String> columns,
            @Option(
                            names = "--delimiter",
                            paramLabel = "CHAR",
                            converter = Delimiter.class,
                            description = "A character, or tab. By default whichever of , ; | and tab the header has.")
                    @Nullable
                    Character delimiter,
            @Option(
                            names = "--encoding",
                            defaultValue = "UTF-8",
                            paramLabel = "NAME",
                            description = "UTF-8 by default.")
                    Charset encoding) {
        var keys = new KeyFields(row, Objects.requireNonNullElse(columns, List.of()));
        try (var source = new TextFile(file, encoding)) {
            var progress = new Progress(err, terminal, source::fractionRead, System::nanoTime);
            out.line(new Import(new CsvLines(source, keys, delimiter, this::note), progress).into(directory, family));
        }
    }

    @Command(name = "get", description = "Prints a row as a table.")
    void get(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE.FAMILY", description = "A family of any kind.") FamilyName family,
            @Parameters(paramLabel = "ROW", description = "The row key.") String row,
            @Mixin Window window) {
        try (Varve db = Stores.read(directory)) {
            new Get(Stores.family(db, family), window).print(row, out);
        }
    }

    @Command(name = "stats", description = "Prints the families, with their runs, sizes, cells and tombstones.")
    void stats(@Parameters(paramLabel = "DIR", description = STORE) Path directory) {
        try (Varve db = Stores.read(directory)) {
            Stats.print(db, out);
        }
    }

    @Command(name = "init", description = "Creates the keyspaces and families of a Cassandra 0.6 storage-conf.xml.")
    void init(
            @Parameters(paramLabel = "DIR", description = NEW_STORE) Path directory,
            @Option(names = "--schema", required = true, paramLabel = "FILE", description = "The XML file.") Path file,
            @Option(names = "--encoding", paramLabel = "NAME", description = "By default the one that it declares.")
                    @Nullable
                    Charset encoding) {
        Init.run(new StorageConf(XmlElement.read(file, encoding)), directory, out);
    }

    @Command(name = "export", description = "Prints a keyspace, nested as row, family, super column and column.")
    void export(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE", description = "The keyspace.") String keyspace,
            @Option(names = "--format", defaultValue = "json", paramLabel = "FORMAT", description = "Only json.")
                    Format format) {
        try (Varve db = Stores.read(directory)) {
            switch (format) {
                case JSON -> Export.print(db, Stores.keyspace(db, keyspace), out);
            }
        }
    }

    private void note(String text) {
        err.println((terminal ? Progress.ERASE_LINE : "") + "varve: " + Text.escape(text));
    }

    enum Format {
        JSON
    }

    /** A tab is hard to type in a shell, so it also goes by name. */
    static final class Delimiter implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
                return '\t';
            }
            if (text.length() != 1) {
                throw new TypeConversionException(Text.quote(text) + " is neither one character nor tab");
            }
            return text.charAt(0);
        }
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Version.class.getPackage().getImplementationVersion();
            return new String[] {"varve " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
