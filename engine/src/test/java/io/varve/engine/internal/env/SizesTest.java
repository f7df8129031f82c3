package io.varve.engine.internal.env;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    @ParameterizedTest
    @ValueSource(longs = {16, 256, 4096})
    void fullMemtablesCacheAndPoolFitTheBudget(long mebibytes) {
        Sizes sizes = Sizes.forBudget(mebibytes << 20);
        assertThat(sizes.memtableBudgetBytes() + sizes.cacheBytes() + sizes.pooledBytes())
                .isLessThan(sizes.budgetBytes());
        assertThat(sizes.pooledBytes()).isGreaterThan(sizes.memtableBytes());
    }
}
