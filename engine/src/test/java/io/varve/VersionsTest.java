package io.varve;

import static io.varve.SimulatedStore.PAST_GRACE;
import static io.varve.SimulatedStore.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** BigTable's versions, and the histories in which HBase's answer depends on arrival or on compaction. */
class VersionsTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family =
            store.family("f", FamilyOptions.defaults().versions(2));
    private final Query<String, Integer, String> all = family.row("k").versions(10);

    @Test
    void theNewestVersionsAreReadByCountTimeRangeOrMoment() {
        List.of(30L, 10L, 20L).forEach(this::put);

        assertThat(family.get("k", 1)).hasValue("v30");
        assertThat(values(family.row("k"))).containsExactly("v30");
        assertThat(values(all)).containsExactly("v30", "v20");
        assertThat(values(all.reversed().limit(1))).containsExactly("v30", "v20");
        assertThat(values(all.timeRange(20, 30))).containsExactly("v20");
        assertThat(values(family.row("k").asOf(29))).containsExactly("v20");
        assertThat(values(family.row("k").asOf(19))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void deletingTheNewestVersionNeverUncoversADisplacedOne(boolean compactFirst) {
        List.of(1L, 2L, 3L).forEach(this::put);
        if (compactFirst) {
            family.compact();
        }
        store.db.batch().deleteVersion(family, "k", 1, 3).commit();

        assertThat(values(all)).containsExactly("v2");
        store.clock.advance(PAST_GRACE);
        family.compact();
        assertThat(values(all)).containsExactly("v2");
    }

    @Test
    void anExpiredVersionKeepsItsSlotWhileAnOlderOneSurvives() {
        put(2);
        store.db
                .batch()
                .timestampMicros(3)
                .ttl(Duration.ofSeconds(1))
                .put(family, "k", 1, "v3")
                .commit();
        store.clock.advance(PAST_GRACE);
        family.compact();
        put(1);

        assertThat(values(all)).containsExactly("v2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b", "b,a"})
    void ofTwoPutsWithOneTimestampTheGreaterValueWinsInEitherOrder(String arrivals) {
        for (String value : arrivals.split(",", -1)) {
            store.db.batch().timestampMicros(5).put(family, "k", 1, value).commit();
        }
        assertThat(values(all)).containsExactly("b");
    }

    @Test
    void aDeletionMasksAnOlderPutThroughAMajorCompactionForItsWholeGracePeriod() {
        store.db.batch().timestampMicros(10).delete(family, "k", 1).commit();
        put(10);
        assertThat(values(all)).isEmpty();
        family.compact();
        put(9);
        put(11);
        assertThat(values(all)).containsExactly("v11");
    }

    private void put(long timestamp) {
        store.db
                .batch()
                .timestampMicros(timestamp)
                .put(family, "k", 1, "v" + timestamp)
                .commit();
    }
}
