package io.varve.junit;

import static java.util.Objects.requireNonNull;

import io.varve.Varve;
import io.varve.cql.Cql;
import io.varve.cql.Session;
import io.varve.server.Server;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test an empty store in a temporary directory, and deletes it afterwards. A test, its constructor and its
 * {@code BeforeEach} and {@code AfterEach} methods may take any of these parameters, and all get the same ones:
 *
 * <ul>
 *   <li>a {@link Server} on a free port of the loopback address, for a Cassandra driver
 *   <li>a {@link Cql}, or a {@link Session} of it, for CQL in process
 *   <li>the {@link Varve} store itself
 *   <li>the {@link MovableClock} by which its cells expire
 * </ul>
 *
 * <p>If a {@code BeforeAll} method takes one, all the tests of the class share that store.
 *
 * <p>The extension owns them, and closes them when the test, or else the class, has ended. A test closes only its own
 * driver. Tests may run in parallel, and each of these objects is thread-safe.
 */
public final class VarveExtension implements ParameterResolver {
    private static final Namespace NAMESPACE = Namespace.create(VarveExtension.class);
    private static final Map<Class<?>, Function<Fixture, Object>> PARAMETERS = Map.of(
            Server.class, Fixture::server,
            Cql.class, Fixture::cql,
            Session.class, Fixture::session,
            Varve.class, fixture -> fixture.cql().store(),
            MovableClock.class, Fixture::clock);

    /** For JUnit, which makes one for {@code @ExtendWith(VarveExtension.class)}. */
    public VarveExtension() {}

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return PARAMETERS.containsKey(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Fixture fixture =
                context.getStore(NAMESPACE).getOrComputeIfAbsent(Fixture.class, key -> new Fixture(), Fixture.class);
        return requireNonNull(PARAMETERS.get(parameter.getParameter().getType()))
                .apply(fixture);
    }

    /** Else a constructor would get the class's store, and every test the same. */
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }
}
