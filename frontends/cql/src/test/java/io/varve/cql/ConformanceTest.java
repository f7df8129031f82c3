package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cassandra's recorded answers, in each way that they must hold. */
class ConformanceTest {
    enum Mode {
        AS_RECORDED,
        RESTARTING,
        TWO_ROWS_TO_A_PAGE,
        BOUND_VALUES
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"AS_RECORDED", "TWO_ROWS_TO_A_PAGE"})
    void statementsGiveCassandrasAnswers(Mode mode) {
        check(mode);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"RESTARTING", "BOUND_VALUES"})
    void statementsGiveCassandrasAnswersThroughRestartsAndWithBoundValues(Mode mode) {
        check(mode);
    }

    private void check(Mode mode) {
        List<String> mismatches = new ArrayList<>();
        int checks = 0;
        for (CaseFile file : CaseFile.all()) {
            try (var rig = new Rig(folder.resolve(file.name()))) {
                for (CaseFile.Step step : file.steps()) {
                    if (step.answer().isEmpty()) {
                        direct(rig, step.text(), mode);
                        continue;
                    }
                    checks++;
                    List<String> notes = new ArrayList<>();
                    List<String> answer = answer(rig, step.text().replace("${keyspace}", "ks"), mode, notes);
                    if (!answer.equals(step.answer())) {
                        mismatches.add("%s:%d: %s\n  wanted %s\n  gave   %s %s"
                                .formatted(file, step.line(), step.text(), step.answer(), answer, notes));
                    }
                }
                assertDescribeRecreatesTheSchema(rig, folder.resolve(file.name() + "-described"), mode);
            }
        }
        assertThat(checks).isPositive();
        assertThat(String.join("\n", mismatches)).isEmpty();
    }

    private static void direct(Rig rig, String directive, Mode mode) {
        if (directive.startsWith("advance ")) {
            rig.clock.advance(Duration.ofSeconds(Long.parseLong(directive.substring("advance ".length()))));
        } else if (directive.equals("flush") && mode == Mode.RESTARTING) {
            rig.restart();
        } else {
            rig.run(directive);
        }
    }

    private static List<String> answer(Rig rig, String statement, Mode mode, List<String> notes) {
        try {
            Request request = mode == Mode.BOUND_VALUES
                    ? Binder.bind(rig.session, statement)
                    : rig.session.prepare(statement).bind();
            return Rendering.lines(request.pageSize(mode == Mode.TWO_ROWS_TO_A_PAGE ? 2 : Integer.MAX_VALUE)
                    .execute());
        } catch (CqlException e) {
            notes.add(e.getMessage());
            return List.of(Rendering.error(e));
        } catch (RuntimeException e) {
            return List.of(e + " at " + Arrays.asList(e.getStackTrace()).subList(0, 4));
        }
    }

    private static void assertDescribeRecreatesTheSchema(Rig original, Path folder, Mode mode) {
        if (mode != Mode.AS_RECORDED) {
            return;
        }
        try (var copy = new Rig(folder)) {
            copy.run("DROP KEYSPACE ks");
            original.session
                    .execute("DESCRIBE SCHEMA WITH INTERNALS")
                    .forEach(row -> Script.split(row.get("create_statement", String.class))
                            .forEach(each -> copy.run(each.toString())));
            for (String table : List.of("keyspaces", "tables", "columns", "types", "indexes", "views")) {
                String query = "SELECT * FROM system_schema." + table;
                assertThat(copy.rows(query)).isEqualTo(original.rows(query));
            }
        }
    }
}
