package io.varve.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/varve in a project whose wrapper, in place of building, delivers a jar that links to the classes here. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The launcher is a shell script")
class LauncherTest {
    @TempDir
    Path folder;

    @BeforeEach
    void makeProject() throws IOException {
        Path root = folder.resolve("the project");
        Files.createDirectories(root.resolve("bin"));
        Files.copy(Path.of("../../bin/varve"), root.resolve("bin/varve"), StandardCopyOption.COPY_ATTRIBUTES);
        for (String module : new String[] {".", "core", "frontends/cli"}) {
            Files.createDirectories(root.resolve(module).resolve("src/main"));
            Files.createFile(root.resolve(module).resolve("pom.xml"));
        }
        Files.writeString(root.resolve("mvnw"), "echo noise; cp made.jar frontends/cli/target/varve.jar\n");
        Files.createSymbolicLink(folder.resolve("varve"), Path.of("the project/bin/varve"));

        var manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(root.resolve("made.jar")), manifest).close();
    }

    @Test
    void theLauncherBuildsOnceAndWorksThroughALinkInAnAsciiLocale() throws Exception {
        Run run = shell("""
                { echo k,n,v; awk 'BEGIN { for (i = 10000; i < 20000; i++) print "北京," i ",café au lait" }'; } >数据.csv
                ./varve import 'my store' app.F 数据.csv --row k --column n
                { ./varve get 'my store' app.F 北京; echo "exit $?" >&2; } | head -n 2
                """);
        assertThat(run.out()).isEqualTo("Imported 10,000 lines into app.F.\nn      v\n10000  café au lait\n");
        assertThat(run.err().lines().filter(line -> !line.startsWith("[")))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("varve: building"),
                        line -> assertThat(line).startsWith("varve: created a new store at"),
                        line -> assertThat(line).isEqualTo("exit 0"));
        assertThat(folder.resolve("my store")).isNotEmptyDirectory();
    }

    @Test
    void theLauncherRebuildsWhenASourceIsNewerAndShowsWhyABuildFailed() throws Exception {
        Run run = shell("""
                export JAVA_OPTS='-Xmx64m --dry-run'
                ./varve
                cd 'the project'
                touch -t 200001010000 frontends/cli/target/varve-launch.jar
                ln -s 999999999 frontends/cli/target/building
                echo 'echo no compiler; exit 3' >mvnw
                bin/varve
                """);
        assertThat(run.code()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err())
                .containsSubsequence("building", "building", "no compiler", "the build failed")
                .doesNotContain("Usage");
    }

    @Test
    void aStoreThatCannotBeWrittenIsNotBlamedOnTheFile() throws Exception {
        Run run = shell("""
                awk 'BEGIN { print "k,v"; for (i = 0; i < 20000; i++) print i "," rand() rand() rand() rand() }' >big.csv
                ./varve --version >/dev/null 2>&1
                ulimit -f 200
                ./varve import store app.F big.csv --row k
                """);
        assertThat(run.code()).isEqualTo(1);
        assertThat(run.err())
                .contains("File too large", "Run the import again once the store is mended")
                .doesNotContain("big.csv", "--rejects", "\tat ");
    }

    @Test
    @Tag("slow")
    void anImportThatIsTerminatedLoadsNothing() throws Exception {
        Run run = shell("""
                mkfifo pipe
                ./varve import store app.F pipe --row k --column n &
                exec 3>pipe
                awk 'BEGIN { print "k,n,v"; for (i = 0; i < 20000; i++) printf "r,%d,%0200d\\n", i, i }' >&3
                kill $!
                wait $!
                ./varve get store app.F r
                """);
        assertThat(run.err()).contains("interrupted. Nothing was loaded.", "has no row");
    }

    @Test
    void outsideACheckoutTheLauncherRunsTheJarBesideItOrSaysThatItIsMissing() throws Exception {
        shell("mkdir -p unpacked/bin; cp varve unpacked/bin; unpacked/bin/varve --help")
                .fails("lib/varve.jar is missing");

        Run run = shell("mkdir unpacked/lib; cp 'the project/made.jar' unpacked/lib/varve.jar; unpacked/bin/varve -h");
        assertThat(run.out()).contains("Usage");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void theLauncherNamesAMissingJdk() throws Exception {
        shell("JAVA_HOME=nowhere ./varve --help").fails("cannot run nowhere/bin/java");
    }

    private Run shell(String script) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("script"), script);
        var builder = new ProcessBuilder("sh", "script").directory(folder.toFile());
        builder.environment().put("LC_ALL", "C");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JAVA_OPTS", "-Xmx128m -XX:TieredStopAtLevel=1");
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Path err = folder.resolve("err");
        Process process = builder.redirectError(err.toFile()).start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), out, Files.readString(err));
    }
}
