package io.varve.core.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CollectionsTest {
    @Test
    void aMapAgreesWithTheJdksThroughGrowthAndClearing() {
        var random = new Random(1);
        var map = new LongMap(-1);
        for (int keys : new int[] {3, 2000, 50}) {
            Map<Long, Long> model = new HashMap<>();
            assertThat(map.isEmpty()).isTrue();
            for (long value = 0; value < 3L * keys; value++) {
                long key = random.nextInt(keys) - 1L; // The absent value and zero are keys like any other.
                assertThat(map.put(key, value)).isEqualTo(model.getOrDefault(key, -1L));
                model.put(key, value);
                assertThat(map.isEmpty()).isFalse();
            }
            for (long key = -5; key < 2100; key++) {
                assertThat(map.get(key)).isEqualTo(model.getOrDefault(key, -1L));
            }
            map.clear();
        }
    }

    @Test
    void aListForgetsWhatWasTruncated() {
        var list = new LongList();
        LongStream.range(10, 30).forEach(list::add);
        list.truncate(20);
        assertThat(list.getInt(19)).isEqualTo(29);
        list.truncate(2);

        assertThat(list.stream()).containsExactly(10L, 11L);
        assertThat(list.contains(11)).isTrue();
        assertThat(list.contains(12)).isFalse();
        assertThatIndexOutOfBoundsException().isThrownBy(() -> list.get(2));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> list.truncate(3));
        assertThat(list.isEmpty()).isFalse();
        list.clear();
        assertThat(list.isEmpty()).isTrue();
    }
}
