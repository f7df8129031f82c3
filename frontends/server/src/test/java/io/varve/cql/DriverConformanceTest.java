package io.varve.cql;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.PROTOCOL_VERSION;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_PAGE_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.servererrors.InvalidConfigurationInQueryException;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import io.varve.Options;
import io.varve.server.DriverAnswer;
import io.varve.server.Rig;
import io.varve.server.ServerOptions;
import io.varve.server.SteeredClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Cassandra's recorded answers, through the Apache Java driver. It is in CQL's package to share its reader of cases.
 */
@Tag("slow")
class DriverConformanceTest {
    private final SteeredClock clock = new SteeredClock();
    private final List<String> mismatches = new ArrayList<>();
    private int checks;

    @ParameterizedTest
    @CsvSource({"V4, 0", "V4, 2", "V5, 0", "V5, 2"})
    void theDriverGetsCassandrasAnswersUnderEachVersionAndPageSize(String version, int pageSize, @TempDir Path folder) {
        for (CaseFile file : CaseFile.all()) {
            clock.lead = Duration.ZERO;
            try (var rig = new Rig(
                            folder.resolve(file.name()), Options.defaults().clock(clock), ServerOptions.defaults());
                    CqlSession session = rig.driver(settings -> settings.withInt(REQUEST_PAGE_SIZE, pageSize)
                                    .withString(PROTOCOL_VERSION, version))
                            .withKeyspace("ks")
                            .build()) {
                file.steps().forEach(step -> run(session, file, step));
            }
        }
        System.out.println(checks - mismatches.size() + " of " + checks + " answers agree");
        assertThat(checks).isPositive();
        assertThat(String.join("\n", mismatches)).isEmpty();
    }

    private void run(CqlSession session, CaseFile file, CaseFile.Step step) {
        if (step.text().startsWith("advance ")) {
            clock.lead = clock.lead.plusSeconds(Long.parseLong(step.text().substring("advance ".length())));
        } else if (step.answer().isEmpty()) {
            session.execute(step.text());
        } else {
            checks++;
            List<String> answer = answer(session, step.text().replace("${keyspace}", "ks"));
            if (!answer.equals(step.answer())) {
                mismatches.add("%s:%d: wanted %s, gave %s".formatted(file, step.line(), step.answer(), answer));
            }
        }
    }

    private static List<String> answer(CqlSession session, String statement) {
        try {
            return DriverAnswer.lines(session.execute(statement));
        } catch (SyntaxError e) {
            return List.of("error syntax");
        } catch (com.datastax.oss.driver.api.core.servererrors.InvalidQueryException e) {
            return List.of("error invalid");
        } catch (com.datastax.oss.driver.api.core.servererrors.AlreadyExistsException e) {
            return List.of("error already-exists");
        } catch (InvalidConfigurationInQueryException e) {
            return List.of("error config");
        }
    }
}
