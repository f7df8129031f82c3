package io.varve.kafka;

import static io.varve.kafka.Tasks.AT_LEAST_ONCE;
import static io.varve.kafka.Tasks.TRANSACTIONAL;
import static io.varve.kafka.Tasks.bytes;
import static io.varve.kafka.Tasks.key;
import static io.varve.kafka.Tasks.values;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.query.FailureReason;
import org.apache.kafka.streams.query.KeyQuery;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.RangeQuery;
import org.apache.kafka.streams.query.WindowKeyQuery;
import org.apache.kafka.streams.query.WindowRangeQuery;
import org.apache.kafka.streams.state.DslWindowParams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interactive queries: their kinds, positions and isolation levels. */
class QueryTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @RegisterExtension
    final Tasks tasks = new Tasks();

    @TempDir
    Path directory;

    @Test
    void keyValueQueriesAndTheirPositionsFollowTheIsolationLevel() {
        var store = tasks.open(VarveStores.keyValues("s", DslStoreFormat.PLAIN).get(), directory, TRANSACTIONAL);
        process(1);
        store.put(key("a"), bytes("a1"));
        store.put(key("b"), bytes("b1"));
        store.commit(Map.of());
        process(2);
        store.delete(key("a"));
        store.put(key("c"), bytes("c2"));

        RangeQuery<Bytes, byte[]> descending =
                RangeQuery.<Bytes, byte[]>withNoBounds().withDescendingKeys();
        assertThat(values(ask(store, descending, READ_COMMITTED))).containsExactly("b1", "a1");
        assertThat(values(ask(store, descending, READ_UNCOMMITTED))).containsExactly("c2", "b1");
        KeyQuery<Bytes, byte[]> a = KeyQuery.withKey(key("a"));
        assertThat(ask(store, a, READ_COMMITTED)).isEqualTo(bytes("a1"));
        assertThat(ask(store, a, READ_UNCOMMITTED)).isNull();

        Position second = Position.emptyPosition().withComponent("input", 0, 2);
        assertThat(store.query(a, PositionBound.at(second), new QueryConfig(false, READ_COMMITTED))
                        .getFailureReason())
                .isEqualTo(FailureReason.NOT_UP_TO_BOUND);
        var answer = store.query(a, PositionBound.at(second), new QueryConfig(false, READ_UNCOMMITTED));
        assertThat(answer.isSuccess()).isTrue();
        assertThat(answer.getPosition()).isEqualTo(second);
    }

    @Test
    void anUncommittedWindowExpiresNothingForACommittedRead() {
        var store = VarveStores.windows("s", MINUTE, MINUTE, false, DslStoreFormat.PLAIN)
                .get();
        tasks.open(store, directory, TRANSACTIONAL);
        store.put(key("a"), bytes("old"), 0);
        store.commit(Map.of());
        store.put(key("a"), bytes("new"), 600_000);

        Instant end = Instant.ofEpochMilli(600_000);
        WindowKeyQuery<Bytes, byte[]> ofKey = WindowKeyQuery.withKeyAndWindowStartRange(key("a"), Instant.EPOCH, end);
        WindowRangeQuery<Bytes, byte[]> ofAll = WindowRangeQuery.withWindowStartRange(Instant.EPOCH, end);
        assertThat(values(ask(store, ofKey, READ_COMMITTED))).containsExactly("old");
        assertThat(values(ask(store, ofAll, READ_COMMITTED))).containsExactly("old");
        assertThat(values(ask(store, ofKey, READ_UNCOMMITTED))).containsExactly("new");
        assertThat(values(ask(store, ofAll, READ_UNCOMMITTED))).containsExactly("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueryNeitherSeesNorDiscardsAnExpiredWindowThatAwaitsItsFinalResult(boolean sliding) {
        var params = new DslWindowParams(
                "s", MINUTE, MINUTE, false, EmitStrategy.onWindowClose(), sliding, DslStoreFormat.PLAIN);
        var store = tasks.open(new VarveStores().windowStore(params).get(), directory, AT_LEAST_ONCE);
        store.put(key("a"), bytes("closed"), 0);
        store.put(key("a"), bytes("open"), 600_000);
        Supplier<List<String>> queries = () -> {
            assertThat(values(store.fetchAll(590_000, 600_000))).containsExactly("open");
            return values(store.fetchAll(0, 600_000));
        };

        tasks.context.setCurrentNode(null);
        assertThat(queries.get()).as("between two records").containsExactly("open");
        tasks.context.setCurrentNode(new ProcessorNode<>("aggregate"));
        assertThat(CompletableFuture.supplyAsync(queries).join())
                .as("beside a record")
                .containsExactly("open");

        store.commit(Map.of());
        assertThat(values(store.fetchAll(0, 539_999))).as("the final result").containsExactly("closed");
    }

    @Test
    void aSessionStoreAnswersForAKeyAndKnowsNoKeyValueQuery() {
        var store = tasks.open(
                VarveStores.sessions("s", MINUTE, DslStoreFormat.PLAIN).get(), directory, AT_LEAST_ONCE);
        store.put(new Windowed<>(key("a"), new SessionWindow(1, 2)), bytes("a"));
        store.put(new Windowed<>(key("aa"), new SessionWindow(1, 2)), bytes("aa"));

        assertThat(values(ask(store, WindowRangeQuery.<Bytes, byte[]>withKey(key("a")), READ_COMMITTED)))
                .containsExactly("a");
        assertThat(store.query(KeyQuery.withKey(key("a")), PositionBound.unbounded(), new QueryConfig(false))
                        .getFailureReason())
                .isEqualTo(FailureReason.UNKNOWN_QUERY_TYPE);
    }

    private void process(long offset) {
        tasks.context.setRecordContext(new ProcessorRecordContext(0, offset, 0, "input", new RecordHeaders()));
    }

    private static <R> R ask(StateStore store, Query<R> query, IsolationLevel level) {
        return store.query(query, PositionBound.unbounded(), new QueryConfig(false, level))
                .getResult();
    }
}
