package io.varve.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A front end uses only the public API of other modules. The compiler sees to that only where there is a module
 * descriptor, and misses names in strings, so this reads the source.
 */
class InternalPackagesTest {
    private static final Pattern INTERNAL = Pattern.compile("io\\.varve(\\.\\w+)*?\\.internal(\\.[a-z]\\w*)*");
    private static final Pattern DECLARED = Pattern.compile("(?m)(?<=^package )[\\w.]+");

    private static final Map<String, Set<String>> GRANTED = Map.of(
            "cli",
            Set.of(
                    "io.varve.engine.internal.inspect",
                    "io.varve.cql.internal.inspect",
                    "io.varve.cql.internal.transfer"));

    @Test
    void noFrontEndReachesIntoAnotherModule() {
        Path frontEnds = Folders.PROJECT.resolve("frontends");
        List<Path> sources = Folders.sources("main").stream()
                .filter(file -> file.startsWith(frontEnds))
                .toList();

        assertThat(sources).isNotEmpty().allSatisfy(file -> {
            String folder = frontEnds.relativize(file).getName(0).toString();
            assertThat(trespasses(folder, Folders.read(file)))
                    .as(file.toString())
                    .isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "import io.varve.core.internal.bytes.Bytes;",
                "import static io.varve.cql.internal.Limits.*;",
                "import io.varve.engine.internal.inspect.Inspector;",
                "Class.forName(\"io.varve.engine.internal.store.Store\");",
                "package io.varve;"
            })
    void aUseOfAnotherModulesInternalsIsFound(String source) {
        assertThat(trespasses("kafka-streams", source)).hasSize(1);
    }

    /** The packages of other modules that a source names though they are internal, or declares itself to be in. */
    private static List<String> trespasses(String folder, String source) {
        String own = "io.varve." + folder.replaceFirst("-.*", "") + ".";
        return Stream.of(INTERNAL, DECLARED)
                .flatMap(pattern -> pattern.matcher(source).results())
                .map(MatchResult::group)
                .filter(name -> !(name + ".").startsWith(own))
                .filter(name -> !GRANTED.getOrDefault(folder, Set.of()).contains(name))
                .toList();
    }
}
