package io.varve.bench.system;

import static io.varve.bench.system.Samples.medianAndRange;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SamplesTest {
    @Test
    void severalSamplesGiveTheirMedianAndRange() {
        assertThat(medianAndRange(List.of(900.0, 100.0, 200.0))).isEqualTo("200 (100 to 900)");
        assertThat(medianAndRange(List.of(900.0, 100.0, 400.0, 200.0))).isEqualTo("300 (100 to 900)");
    }

    @Test
    void fewerThanTwoHaveNoRange() {
        assertThat(medianAndRange(List.of(200.0))).isEqualTo("200");
        assertThat(medianAndRange(List.of())).isEqualTo("n/a");
    }
}
