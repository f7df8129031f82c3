package io.varve.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.ColumnFamily;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.WrongAnswerException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakTest {
    @ParameterizedTest
    @CsvSource({"100,119,true", "100,121,false", "100,79,false", "NaN,NaN,false"})
    void aGaugeComparesTheSecondQuarterWithTheLast(double second, double last, boolean steady) {
        var gauge = new Gauge("figure", true, List.of(1e9, second, 1e9, last).iterator()::next);
        for (int quarter = 1; quarter <= 4; quarter++) {
            gauge.sample(quarter / 4.0);
        }
        assertThat(gauge.isSteady()).isEqualTo(steady);
    }

    @Test
    void theModelFollowsTheStoreAndCatchesRevivedAndLostCells(@TempDir Path folder) {
        try (Varve db = Varve.open(folder)) {
            ColumnFamily<Long, Long, byte[]> family = db.keyspace("k").family("f", Type.LONG, Type.LONG, Type.BYTES);
            var churn = new Churn(family, 20, Duration.ofHours(1));
            churn.fill();
            for (int i = 0; i < 2000; i++) {
                churn.step();
            }
            assertThat(churn.verifyAll()).isBetween(100L, 199L);

            for (long cell = 0; cell < 20 * Churn.COLUMNS; cell++) {
                family.putIfAbsent(cell / Churn.COLUMNS, cell % Churn.COLUMNS, new byte[1]);
            }
            assertThatThrownBy(churn::verifyAll)
                    .isInstanceOf(WrongAnswerException.class)
                    .hasMessageContaining("after its deletion");

            family.truncate();
            assertThatThrownBy(churn::verifyAll).hasMessageContaining("is missing");
        }
    }
}
