package io.varve.server.internal.net;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options of a server, once they are checked. */
public record Settings(
        InetSocketAddress address,
        @Nullable Password password,
        @Nullable Tls tls,
        int maxFrameBytes,
        int maxConnections,
        long maxBufferedBytes,
        Duration stallTimeout,
        Consumer<String> onWarning) {}
