import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    private static final Pattern EXAMPLE = Pattern.compile("```java(.*?)```", Pattern.DOTALL);
    private static final Pattern PRINTS = Pattern.compile("// prints (.*)");
    private static final String IMPORTS = "import io.varve.*; import java.nio.file.Path; import java.time.Duration;";

    @Test
    void theExampleCompilesAndPrintsWhatItsCommentsSay(@TempDir Path temp) throws Exception {
        Matcher example = EXAMPLE.matcher(Files.readString(Path.of("..", "README.md")));
        assertThat(example.find()).isTrue();
        String code = example.group(1);
        List<String> promised =
                PRINTS.matcher(code).results().map(line -> line.group(1)).toList();
        Files.writeString(
                temp.resolve("Example.java"),
                IMPORTS + " class Example { public static void main(String[] args) {" + code + "}}");

        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path errors = temp.resolve("errors");
        Process run = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Example.java")
                .directory(temp.toFile())
                .redirectError(errors.toFile())
                .start();
        String printed = new String(run.getInputStream().readAllBytes(), UTF_8);

        assertThat(run.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(printed.lines().toList()).isNotEmpty().isEqualTo(promised);
    }
}
