package io.varve.bench.data;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 500, 1024, 1025})
    void aShuffleHasEachNumberOnce(int size) {
        assertThat(LongStream.range(0, size)
                        .map(new Shuffle(size, 1)::at)
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.range(0, size).toArray());
    }

    @Test
    void aShuffleScatters() {
        var order = new Shuffle(30_000, 1);
        double meanJump = LongStream.range(1, 30_000)
                .map(i -> Math.abs(order.at(i) - order.at(i - 1)))
                .average()
                .orElseThrow();
        assertThat(meanJump).isCloseTo(10_000, withinPercentage(5));
    }

    @Test
    void theTopHundredthOfZipfianRanksHasItsShare() {
        var zipfian = new Zipfian(10_000);
        long hits = IntStream.range(0, 10_000)
                .filter(i -> zipfian.rank(i / 1e4) < 100)
                .count();
        assertThat((double) hits / 1e4).isCloseTo(weightUpTo(100) / weightUpTo(10_000), withinPercentage(5));
    }

    @Test
    void decimalKeysArePadded() {
        assertThat(Keys.DECIMAL.write(4071, new byte[Keys.BYTES]))
                .asString(US_ASCII)
                .isEqualTo("0000000000004071");
    }

    @Test
    void aValuePassesOnlyForItsOwnCell() {
        var values = new Values();
        byte[] row = Keys.DECIMAL.write(1, new byte[Keys.BYTES]);
        byte[] otherRow = Keys.DECIMAL.write(2, new byte[Keys.BYTES]);
        byte[] value = Values.write(row, 5, 7, new byte[Values.BYTES]);
        assertThat(values.versionOf(row, 5, value)).isEqualTo(7);
        assertThatThrownBy(() -> values.versionOf(row, 6, value)).isInstanceOf(WrongAnswerException.class);
        assertThatThrownBy(() -> values.versionOf(otherRow, 5, value)).isInstanceOf(WrongAnswerException.class);
    }

    private static double weightUpTo(int ranks) {
        return IntStream.rangeClosed(1, ranks)
                .mapToDouble(k -> Math.pow(k, -0.99))
                .sum();
    }
}
