package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a store of its own. */
abstract class WithRig {
    static final String ORDERS =
            "CREATE TABLE orders (userid text, date text, order_id int, comment text, PRIMARY KEY ((userid), date, order_id))";

    @TempDir
    Path folder;

    Rig rig;

    @BeforeEach
    void open() {
        rig = new Rig(folder.resolve("store"));
    }

    @AfterEach
    void close() {
        assertThat(rig.cql.store().metrics().openReaders())
                .as("cursors and snapshots left open")
                .isZero();
        rig.close();
    }

    void assertRefused(String statement, String... parts) {
        assertThatThrownBy(() -> rig.run(statement))
                .isInstanceOf(CqlException.class)
                .hasMessageContainingAll(parts);
    }
}
