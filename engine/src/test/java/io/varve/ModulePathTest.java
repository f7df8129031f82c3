package io.varve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.commitlog.internal.CommitLog;
import io.varve.compaction.internal.Compactor;
import io.varve.error.VarveException;
import io.varve.memtable.internal.Memtable;
import io.varve.sstable.internal.Run;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.spi.ToolProvider;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

class ModulePathTest {
    /** One class from each module that a user's build brings in. JSpecify is not among them. */
    private static final List<Class<?>> MODULES = List.of(
            Varve.class,
            VarveException.class,
            CommitLog.class,
            Compactor.class,
            Memtable.class,
            Run.class,
            LZ4Factory.class,
            Logger.class);

    private static final String MAIN = """
            package app;

            import io.varve.*;

            public class Main {
                public static void main(String[] args) throws io.varve.error.VarveException {
                    try (Varve db = Varve.open(java.nio.file.Path.of(args[0]))) {
                        var family = db.keyspace("app").family("f", Type.INT, Type.INT, Type.UTF8);
                        family.put(1, 1, "stored".repeat(100));
                        family.flush();
                        System.out.print(family.get(1, 1).orElseThrow().length());
                    }
                }
            }
            """;

    @Test
    void aModularApplicationCompilesAndRunsWithoutJSpecify(@TempDir Path temp) throws Exception {
        Path descriptor = Files.writeString(temp.resolve("module-info.java"), "module app { requires io.varve; }");
        Path main = Files.writeString(temp.resolve("Main.java"), MAIN);
        String classes = temp.resolve("classes").toString();
        var messages = new StringWriter();
        var out = new PrintWriter(messages);
        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(out, out, "-proc:none", "-p", modulePath(), "-d", classes, descriptor.toString(), main.toString());
        assertThat(status).as(messages.toString()).isZero();

        Path errors = temp.resolve("errors");
        Process app = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-p",
                        modulePath() + File.pathSeparator + classes,
                        "-m",
                        "app/app.Main",
                        temp.resolve("store").toString())
                .redirectError(errors.toFile())
                .start();
        String printed = new String(app.getInputStream().readAllBytes(), UTF_8);
        int exit = app.waitFor();
        assertThat(exit).as(Files.readString(errors)).isZero();
        assertThat(printed).isEqualTo("600");
    }

    private static String modulePath() throws URISyntaxException {
        var path = new StringJoiner(File.pathSeparator);
        for (Class<?> type : MODULES) {
            path.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return path.toString();
    }
}
