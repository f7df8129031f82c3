package io.varve.server.internal.net;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.varve.cql.Cql;
import io.varve.server.internal.run.Runner;
import io.varve.server.internal.wire.Buffers;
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
        Runner.Shared shared,
        Buffers buffers,
        ExecutorService workers,
        Semaphore spareLanes,
        Set<Connection> connections) {
    private static final int SPARE_LANES = 128;

    static Node of(Cql cql, Settings settings) {
        return new Node(
                cql,
                settings,
                Runner.Shared.of(cql),
                new Buffers(settings.maxBufferedBytes()),
                Executors.newCachedThreadPool(new DefaultThreadFactory("varve-server-worker")),
                new Semaphore(SPARE_LANES),
                ConcurrentHashMap.newKeySet());
    }

    void warn(String warning) {
        try {
            settings.onWarning().accept(warning);
        } catch (RuntimeException e) {
            // A listener that fails must not cost a client its answer.
        }
    }
}
