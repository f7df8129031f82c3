package io.varve.cli.internal;

import io.varve.ColumnFamily;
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
import io.varve.cli.internal.input.FileOptions;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.input.XmlElement;
import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.table.TableExport;
import io.varve.cli.internal.table.TableImport;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.tools.Demo;
import io.varve.cli.internal.tools.Dump;
import io.varve.cli.internal.tools.Explain;
import io.varve.cli.internal.tools.Stats;
import io.varve.cli.internal.tools.TableGet;
import io.varve.cli.internal.tools.Upkeep;
import io.varve.cql.Cql;
import io.varve.engine.internal.inspect.StoreInspector;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The commands, with their arguments and help. */
@Command(
        name = "varve",
        description = "Queries, loads and inspects a Varve store.",
        subcommands = {Serve.class, HelpCommand.class},
        mixinStandardHelpOptions = true,
        versionProvider = Commands.Version.class,
        scope = ScopeType.INHERIT)
final class Commands {
    private static final String STORE = "The store's directory.";
    private static final String TARGET = "A new or empty directory.";
    private static final String NEW_STORE = "The store's directory, which is created if it is missing.";

    private final Console console;
    private final Output out;

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    private CommandSpec spec;

    Commands(Console console) {
        this.console = console;
        out = console.out();
    }

    @Command(name = "demo", description = "Shows the life of a cell, on generated data in a temporary folder.")
    void demo() {
        Demo.run(out);
    }

    @Command(
            name = "import",
            description =
                    "Loads all of a file, or nothing: CSV or JSON into a CQL table or, with --row, CSV into a family.")
    void importFile(
            @Parameters(paramLabel = "DIR", description = "The store's directory. With --row it is created if missing.")
                    Path directory,
            @Parameters(
                            paramLabel = "KEYSPACE.TABLE",
                            description = "With --row a family, which is created if missing.")
                    FamilyName name,
            @Parameters(
                            paramLabel = "FILE",
                            description = "Plain or gzipped, or - for standard input. A later line wins.")
                    Path path,
            @Option(names = "--row", paramLabel = "COL", description = "The field with a family's row key.") @Nullable
                    String row,
            @Option(
                            names = "--column",
                            split = ",",
                            paramLabel = "COL",
                            description = "The fields that tell a row's lines apart, and sort them.")
                    @Nullable
                    List<String> columns,
            @Option(names = "--last-wins", description = "Without --column, let a line replace one with its row key.")
                    boolean lastWins,
            @Option(
                            names = "--ignore",
                            split = ",",
                            paramLabel = "COL",
                            description = "Fields to leave out of a table.")
                    @Nullable
                    List<String> ignored,
            @Mixin FileOptions options) {
        if (row == null ? columns != null : ignored != null) {
            throw badUsage("import", "--column needs --row, and --ignore is for a CQL table, without it");
        }
        try (TextFile file = options.open(path, console.in())) {
            if (row != null) {
                var keys = new KeyFields(row, Objects.requireNonNullElse(columns, List.of()));
                out.line(new Import(file, keys, lastWins, options, console).into(directory, name));
            } else {
                out.line(TableImport.run(
                        directory, name, file, options, Objects.requireNonNullElse(ignored, List.of()), console));
            }
        }
    }

    @Command(name = "get", description = "Prints a partition of a table, or a row of a family.")
    void get(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE.TABLE", description = "A table or a family.") FamilyName typed,
            @Parameters(
                            paramLabel = "KEY",
                            arity = "1..*",
                            description = "The row key, or the values of the partition key and any of the clustering.")
                    List<String> keys,
            @Mixin Window window) {
        try (Cql cql = Stores.readCql(directory)) {
            FamilyName name = Stores.stored(cql.store(), typed);
            ColumnFamily<Object, Object, Object> family = Stores.family(cql.store(), name);
            if (Stores.isMadeByCql(family)) {
                TableGet.print(cql.session(), Stores.table(cql, name), keys, window, console);
            } else if (keys.size() == 1) {
                new Get(family, window).print(keys.get(0), out);
            } else {
                throw badUsage("get", "a family has one row key; choose a part of the row with --from and --to");
            }
        }
    }

    @Command(name = "stats", description = "Prints the families with their sizes, and draws their tiers.")
    void stats(@Parameters(paramLabel = "DIR", description = STORE) Path directory) {
        try (Varve db = Stores.read(directory);
                StoreInspector inspector = StoreInspector.open(directory)) {
            Stats.print(db, inspector, out);
        }
    }

    @Command(name = "init", description = "Creates the keyspaces and families of a Cassandra 0.6 storage-conf.xml.")
    void init(
            @Parameters(paramLabel = "DIR", description = NEW_STORE) Path directory,
            @Option(names = "--schema", required = true, paramLabel = "FILE", description = "The XML file.") Path file,
            @Option(names = "--encoding", paramLabel = "NAME", description = "By default the one that it declares.")
                    @Nullable
                    Charset encoding) {
        Init.run(new StorageConf(XmlElement.read(file, encoding)), directory, console);
    }

    @Command(
            name = "export",
            description = "Writes a CQL table as CSV, TSV or JSON Lines, or a keyspace as nested JSON.")
    void export(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE[.TABLE]", description = "A table, a view or a whole keyspace.")
                    String name,
            @Parameters(
                            paramLabel = "FILE",
                            arity = "0..1",
                            description = "A new file for a table: .csv, .tsv or .jsonl, perhaps with .gz.")
                    @Nullable
                    Path file,
            @Option(
                            names = "--format",
                            paramLabel = "FORMAT",
                            converter = Format.OfFile.class,
                            description =
                                    "csv, tsv or json, which are exact, or spreadsheet. By default the name tells, and"
                                            + " no text starts a formula.")
                    @Nullable
                    Format format,
            @Option(names = "--write-times", description = "Add when each cell of a table was written.")
                    boolean withWriteTimes) {
        if (name.contains(".")) {
            Path target = file == null || file.toString().equals("-") ? null : file;
            TableExport.run(directory, FamilyName.parse(name), target, format, withWriteTimes, console);
            return;
        }
        if (file != null || (format != null && format != Format.JSON)) {
            throw badUsage("export", "a whole keyspace is only printed, as json; for a table, name KEYSPACE.TABLE");
        }
        try (Cql cql = Stores.readCql(directory)) {
            Export.print(
                    cql,
                    Stores.keyspace(cql.store(), name),
                    (table, action) -> TableExport.forEachObject(cql, table, withWriteTimes, out, action),
                    out);
        }
    }

    @Command(name = "explain", description = "Prints every version and tombstone of a row, and which one wins and why.")
    void explain(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE.TABLE", description = "A table or a family.") FamilyName name,
            @Parameters(
                            paramLabel = "KEY",
                            arity = "1..*",
                            description =
                                    "The values of the partition or row key, and then any of the clustering or the name.")
                    List<String> values) {
        try (Cql cql = Stores.readCql(directory);
                StoreInspector inspector = StoreInspector.open(directory)) {
            new Explain(cql, inspector, name, out).print(values);
        }
    }

    @Command(name = "dump", description = "Prints all that an SSTable or a log segment holds.")
    void dump(@Parameters(paramLabel = "FILE", description = "A file in DIR/family-N or DIR/log.") Path file) {
        Dump.print(file, console);
    }

    @Command(name = "verify", description = "Reads every checksum, and lists what is damaged.")
    void verify(@Parameters(paramLabel = "DIR", description = STORE) Path directory) {
        new Upkeep(out).verify(directory);
    }

    @Command(name = "salvage", description = "Copies all that is intact in a damaged store into a new one.")
    void salvage(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "TARGET", description = TARGET) Path target) {
        new Upkeep(out).salvage(directory, target);
    }

    @Command(name = "compact", description = "Merges each family's runs into one, and purges what may go.")
    void compact(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "KEYSPACE[.FAMILY]", arity = "0..1", description = "By default, all.") @Nullable
                    String name) {
        new Upkeep(out).compact(directory, name);
    }

    @Command(
            name = "backup",
            description = "Writes one verified copy that opens as a store. For a series, see backups.")
    void backup(
            @Parameters(paramLabel = "DIR", description = STORE) Path directory,
            @Parameters(paramLabel = "TARGET", description = TARGET) Path target) {
        new Upkeep(out).backup(directory, target);
    }

    private ParameterException badUsage(String command, String message) {
        return new ParameterException(spec.subcommands().get(command), message);
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Version.class.getPackage().getImplementationVersion();
            return new String[] {"varve " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
