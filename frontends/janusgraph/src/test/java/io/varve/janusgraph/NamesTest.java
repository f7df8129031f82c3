package io.varve.janusgraph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.PermanentBackendException;
import org.janusgraph.diskstorage.keycolumnvalue.KeyRangeQuery;
import org.junit.jupiter.api.Test;

/** Keys and columns at and past Varve's limits. */
class NamesTest extends StoreFixture {
    private static final String LONGEST = "m".repeat(65_535);
    private static final String TOO_LONG = LONGEST + "m";

    @Test
    void theLongestKeyAndColumnAreStored() throws BackendException {
        put(LONGEST, LONGEST, "v");
        reopen();

        assertThat(row(LONGEST)).containsExactly(LONGEST + "=v");
    }

    @Test
    void whatCannotBeStoredIsRefused() {
        assertThatThrownBy(() -> put("", "c", "v"))
                .isInstanceOf(PermanentBackendException.class)
                .hasMessage("the row key is empty");
        assertThatThrownBy(() -> put(TOO_LONG, "c", "v"))
                .isInstanceOf(PermanentBackendException.class)
                .hasMessageContaining("the row key has 65536 bytes");
        assertThatThrownBy(() -> put("k", TOO_LONG, "v"))
                .isInstanceOf(PermanentBackendException.class)
                .hasMessageContaining("the column name has 65536 bytes");
    }

    @Test
    void whatCannotBeStoredIsSimplyAbsent() throws BackendException {
        put("k", "c", "v");
        store.mutate(buffer(TOO_LONG), List.of(), List.of(buffer("c")), begin());
        store.mutate(buffer("k"), List.of(), List.of(buffer(""), buffer(TOO_LONG)), begin());

        assertThat(row(TOO_LONG)).isEmpty();
        var rows = store.getSlice(List.of(buffer(""), buffer("k"), buffer(TOO_LONG)), ALL, begin());
        assertThat(rows).hasSize(3);
        assertThat(rows.values().stream().flatMap(row -> cells(row.iterator()).stream()))
                .containsExactly("c=v");
    }

    @Test
    void aBoundMayBeLongerThanAnyName() throws BackendException {
        for (String name : List.of("a", LONGEST, "z")) {
            put("k", name, "");
            put(name, "c", "");
        }

        assertThat(read("k", slice("", TOO_LONG), begin())).containsExactly("a=", LONGEST + "=");
        assertThat(read("k", slice(TOO_LONG, "zz"), begin())).containsExactly("z=");
        assertThat(read("k", slice(TOO_LONG, TOO_LONG + "m"), begin())).isEmpty();
        assertThat(keys(store.getKeys(new KeyRangeQuery(buffer("l"), buffer(TOO_LONG), ALL), begin())))
                .containsExactly(LONGEST);
    }
}
