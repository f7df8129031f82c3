package io.varve;

import static io.varve.SimulatedStore.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A position carries what a resumed scan cannot work out again: its part of a split, and its count in the row. */
class PositionTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachPartOfASplitResumesToItsOwnEndThoughSplittingAgainWouldCutElsewhere(boolean reversed) {
        fill("row", 200, 2);
        List<Query<String, Integer, String>> parts = rows(reversed).split(4);
        assertThat(parts).hasSize(4);
        List<List<String>> expected = parts.stream().map(SimulatedStore::values).toList();
        List<byte[]> starts = parts.stream().map(Query::position).toList();
        List<byte[]> midway = parts.stream().map(part -> positionAfter(3, part)).toList();

        fill("z", 600, 1);
        store.reopen();
        for (int i = 0; i < parts.size(); i++) {
            List<String> part = expected.get(i);
            assertThat(earlierValues(rows(reversed).after(starts.get(i)))).isEqualTo(part);
            assertThat(earlierValues(rows(reversed).after(midway.get(i)))).isEqualTo(part.subList(3, part.size()));
        }
    }

    @Test
    void aResumedQueryGivesItsOwnStartAndCannotBeSplit() {
        fill("row", 2, 2);
        var resumed = rows(false).after(positionAfter(3, rows(false)));

        assertThat(values(rows(false).after(resumed.position()))).containsExactly("row1/1");
        assertThatThrownBy(() -> resumed.split(2))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("split it first");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLimitPerRowGoesOnCountingFromPageToPage(boolean reversed) {
        fill("row", 3, 5);
        var query = rows(reversed).limitPerRow(3);
        List<String> expected = values(query);
        assertThat(expected).hasSize(9);

        for (int pageSize = 1; pageSize <= 4; pageSize++) {
            List<String> paged = new ArrayList<>();
            byte[] position = query.position();
            for (int page = 0; page <= expected.size(); page++) {
                try (var cursor = query.after(position).limit(pageSize).cursor()) {
                    while (cursor.next()) {
                        paged.add(cursor.value());
                        position = cursor.position();
                    }
                }
            }
            assertThat(paged).as("pages of %d", pageSize).isEqualTo(expected);
        }
    }

    private void fill(String prefix, int rows, int columns) {
        var family = store.family("f");
        for (int row = 0; row < rows; row++) {
            for (int name = 0; name < columns; name++) {
                family.put(prefix + row, name, prefix + row + "/" + name);
            }
        }
        family.compact();
    }

    private Query<String, Integer, String> rows(boolean reversed) {
        var rows = store.family("f").rows();
        return reversed ? rows.reversed() : rows;
    }

    private static List<String> earlierValues(Query<String, Integer, String> query) {
        return values(query).stream().filter(value -> value.startsWith("row")).toList();
    }

    private static byte[] positionAfter(int columns, Query<?, ?, ?> query) {
        try (var cursor = query.cursor()) {
            for (int i = 0; i < columns; i++) {
                assertThat(cursor.next()).isTrue();
            }
            return cursor.position();
        }
    }
}
