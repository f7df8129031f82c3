package io.varve.cql;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_PAGE_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.servererrors.InvalidConfigurationInQueryException;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.varve.Options;
import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.type.CqlType;
import io.varve.server.Rig;
import io.varve.server.ServerOptions;
import io.varve.server.SteeredClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cassandra's recorded answers, through the Apache Java driver. It is in CQL's package to share its reader of cases. */
@Tag("slow")
class DriverConformanceTest {
    private final SteeredClock clock = new SteeredClock();
    private final List<String> mismatches = new ArrayList<>();
    private int checks;

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void givesCassandrasAnswersAtThisPageSize(int pageSize, @TempDir Path folder) {
        for (CaseFile file : CaseFile.all()) {
            clock.lead = Duration.ZERO;
            try (var rig = new Rig(
                            folder.resolve(file.name()), Options.defaults().clock(clock), ServerOptions.defaults());
                    CqlSession session = rig.driver(settings -> settings.withInt(REQUEST_PAGE_SIZE, pageSize))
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
            return Rendering.lines(asResult(session.execute(statement)));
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

    /** The names, types and bytes that the driver received, as one page. */
    private static Result asResult(ResultSet received) {
        List<Spec> columns = new ArrayList<>();
        received.getColumnDefinitions()
                .forEach(
                        column -> columns.add(new Spec("", "", column.getName().asInternal(), type(column.getType()))));
        List<byte[][]> rows = new ArrayList<>();
        received.forEach(row -> rows.add(IntStream.range(0, columns.size())
                .mapToObj(row::getBytesUnsafe)
                .map(value -> value == null ? null : Bytes.getArray(value))
                .toArray(byte[][]::new)));
        return new Result(null, Outcome.of(columns, rows, null));
    }

    private static CqlType type(com.datastax.oss.driver.api.core.type.DataType type) {
        if (type instanceof ListType list) {
            return CqlType.of(Kind.LIST, type(list.getElementType()));
        } else if (type instanceof SetType set) {
            return CqlType.of(Kind.SET, type(set.getElementType()));
        } else if (type instanceof MapType map) {
            return CqlType.of(Kind.MAP, type(map.getKeyType()), type(map.getValueType()));
        } else if (type instanceof TupleType tuple) {
            return CqlType.of(Kind.TUPLE, types(tuple.getComponentTypes()));
        } else if (type instanceof UserDefinedType user) {
            List<String> fields =
                    user.getFieldNames().stream().map(CqlIdentifier::asInternal).toList();
            return new CqlType(
                    Kind.UDT,
                    types(user.getFieldTypes()),
                    false,
                    "ks",
                    user.getName().asInternal(),
                    fields);
        }
        return CqlType.NATIVES.get(type.asCql(false, true));
    }

    private static List<CqlType> types(List<com.datastax.oss.driver.api.core.type.DataType> types) {
        return types.stream().map(DriverConformanceTest::type).toList();
    }
}
