package io.varve.server.internal.net;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.varve.cql.Cql;
import io.varve.cql.SchemaChange;
import io.varve.server.internal.run.Clocks;
import io.varve.server.internal.run.Statements;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * What the connections of one server share.
 *
 * @param spareLanes the threads that connections may take beyond one each
 */
record Node(
        Cql cql,
        Settings settings,
        Statements statements,
        Clocks clocks,
        ExecutorService workers,
        Semaphore spareLanes,
        Set<Connection> connections) {
    private static final int SPARE_LANES = 128;

    static Node of(Cql cql, Settings settings) {
        return new Node(
                cql,
                settings,
                new Statements(cql, settings.maxPrepared()),
                new Clocks(cql.store()),
                Executors.newCachedThreadPool(new DefaultThreadFactory("varve-server-worker")),
                new Semaphore(SPARE_LANES),
                ConcurrentHashMap.newKeySet());
    }

    void announce(SchemaChange change) {
        connections.forEach(connection -> connection.announce(change));
    }
}
