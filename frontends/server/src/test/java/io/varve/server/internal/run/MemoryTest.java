package io.varve.server.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.varve.cql.Cql;
import io.varve.cql.Prepared;
import io.varve.cql.Request;
import io.varve.cql.Result;
import io.varve.cql.Session;
import io.varve.server.Rig;
import io.varve.server.internal.admission.Admission;
import io.varve.server.internal.admission.Ticket;
import io.varve.server.internal.wire.Buffers;
import io.varve.server.internal.wire.Frame;
import io.varve.server.internal.wire.Opcode;
import io.varve.server.internal.wire.Results.Metadata;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bounds that no client reaches at a moment of its choosing. */
class MemoryTest {
    private static final Exchange QUERY = Exchange.of(new Frame(4, 0, 0, Opcode.QUERY, new byte[0], 0));

    private static final int OWN_BYTES = 128 << 10;

    private final Ticket ticket = new Ticket(new Admission(Runnable::run, 1, 1L << 30), 0);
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
    void anAnswerCountsWithWhatItsConnectionHolds() {
        Buffers.Share share = new Buffers(2_000_000, OWN_BYTES).newShare();
        var pages = new Pages(1000, share);
        share.add(999_500);
        assertThatThrownBy(() -> pages.all(QUERY, rowByRow.execute(), Metadata.SENT, ticket))
                .hasMessageContaining("do not suffice");
        assertThatThrownBy(() -> pages.one(QUERY, rowByRow.pageSize(3).execute(), Metadata.SENT))
                .hasMessageContaining("do not suffice");
        share.add(-500);
        for (int again = 0; again < 3; again++) {
            assertThat(pages.all(QUERY, rowByRow.execute(), Metadata.SENT, ticket)
                            .size())
                    .isBetween(600, 1000);
        }
    }

    @Test
    void connectionsShareOneLimitAndEachHasALittleOfItsOwn() {
        var buffers = new Buffers(8 << 20, OWN_BYTES);
        Buffers.Share greedy = buffers.newShare();
        Buffers.Share modest = buffers.newShare();
        greedy.add(4 << 20);
        assertThat(greedy.hasRoomFor(1)).isFalse();
        assertThat(modest.hasRoomFor(4 << 20)).isTrue();
        buffers.newShare().add(5 << 20);
        assertThat(modest.hasRoomFor(128 << 10)).isTrue();
        assertThat(modest.hasRoomFor(129 << 10)).isFalse();
        greedy.close();
        greedy.add(-(4 << 20)); // Its writes fail after it has closed.
        assertThat(modest.hasRoomFor(3 << 20)).isTrue();
        assertThat(modest.hasRoomFor(4 << 20)).isFalse();
    }

    @Test
    void answersLeaveRoomForRequests() {
        var buffers = new Buffers(8 << 20, OWN_BYTES);
        buffers.newShare().add((6 << 20) + OWN_BYTES);
        assertThat(buffers.newShare().hasRoomForAnswer(1 << 20)).isFalse();
        assertThat(buffers.newShare().hasRoomFor(1 << 20)).isTrue();
    }

    @Test
    void anUnpagedAnswerHasTheRowsAndColumnsOfOneMoment() {
        var pages = new Pages(1000, new Buffers(1 << 20, OWN_BYTES).newShare());
        ByteBuf before =
                pages.all(QUERY, rowByRow.execute(), Metadata.SENT, ticket).toFrame(0, false);
        Result first = rowByRow.execute();
        session.execute("ALTER TABLE ks.t ADD w int");
        session.execute("UPDATE ks.t SET v = 0x00, w = 1 WHERE k IN (0, 1, 2)");
        assertThat(pages.all(QUERY, first, Metadata.SENT, ticket).toFrame(0, false))
                .isEqualTo(before);
    }

    @Test
    void aCacheIsBoundByTheNumberOfItsStatements() {
        Prepared statement = session.prepare("SELECT * FROM ks.t");
        var cache = new TextCache<Integer, Prepared>(2, 1000, each -> each);
        for (int key : new int[] {1, 2, 1, 3}) {
            cache.put(key, statement);
        }
        assertThat(cache.get(2)).isNull();
        assertThat(cache.get(1)).isSameAs(cache.get(3)).isSameAs(statement);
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
