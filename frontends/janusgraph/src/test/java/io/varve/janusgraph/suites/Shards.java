package io.varve.janusgraph.suites;

import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Gives each method of {@link GraphSuite} to exactly one of its subclasses. JUnit finds it as a service. */
public final class Shards implements PostDiscoveryFilter {
    private static final List<Class<? extends GraphSuite>> SHARDS =
            List.of(GraphSuite1Test.class, GraphSuite2Test.class, GraphSuite3Test.class, GraphSuite4Test.class);

    @Override
    public FilterResult apply(TestDescriptor test) {
        if (test.getSource().orElse(null) instanceof MethodSource method && SHARDS.contains(method.getJavaClass())) {
            Class<?> owner = SHARDS.get(Math.floorMod(method.getMethodName().hashCode(), SHARDS.size()));
            return FilterResult.includedIf(owner == method.getJavaClass());
        }
        return FilterResult.included("not sharded");
    }
}
