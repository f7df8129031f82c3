package io.varve.server.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.cql.Cql;
import io.varve.cql.Prepared;
import io.varve.cql.Request;
import io.varve.cql.Result;
import io.varve.cql.Session;
import io.varve.server.Rig;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bounds that no client reaches at a moment of its choosing. */
class MemoryTest {
    private Cql cql;
    private Session session;
    private Request rowByRow;

    @BeforeEach
    void open(@TempDir Path folder) {
        cql = Cql.open(folder);
        session = cql.session();
        session.execute("CREATE KEYSPACE ks" + Rig.REPLICATION);
        session.execute("CREATE TABLE ks.t (k int PRIMARY KEY, v blob)");
        for (int k = 0; k < 3; k++) {
            session.execute("INSERT INTO ks.t (k, v) VALUES (?, ?)", k, new byte[200]);
        }
        rowByRow = session.prepare("SELECT * FROM ks.t").bind().pageSize(1);
    }

    @AfterEach
    void close() {
        cql.close();
    }

    @Test
    void anUnpagedAnswerCountsWithWhatItsConnectionHasNotRead() {
        var unsent = new AtomicLong(3500);
        var unpaged = new Unpaged(1000, unsent::get);
        assertThatThrownBy(() -> unpaged.gather(rowByRow, rowByRow.execute(), true))
                .hasMessageContaining("too many large answers");
        unsent.set(3000);
        for (int again = 0; again < 3; again++) {
            assertThat(unpaged.gather(rowByRow, rowByRow.execute(), true).size())
                    .isBetween(600, 1000);
        }
    }

    @Test
    void anUnpagedAnswerNeverMixesRowsOfTwoShapes() {
        Result first = rowByRow.execute();
        session.execute("ALTER TABLE ks.t ADD w int");
        assertThat(new Unpaged(1000, () -> 0).gather(rowByRow, first, true)).isNull();
    }

    @Test
    void aCacheIsBoundByTheLengthOfItsTextsToo() {
        Prepared statement = session.prepare("SELECT * FROM ks.t");
        var cache =
                new TextCache<Integer, Prepared>(10, 2 * statement.toString().length(), each -> each);
        for (int key : new int[] {1, 2, 2, 2, 3}) {
            cache.put(key, statement);
        }
        assertThat(cache.get(1)).isNull();
        assertThat(cache.get(2)).isSameAs(cache.get(3)).isSameAs(statement);
    }
}
