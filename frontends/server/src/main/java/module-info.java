import org.jspecify.annotations.NullMarked;

/** A Varve store for Cassandra's drivers. Start at {@link io.varve.server.Server}. */
@NullMarked
module io.varve.server {
    requires static com.google.errorprone.annotations;
    requires static org.jspecify;
    requires transitive io.varve.cql;
    requires com.datastax.oss.protocol;
    requires io.netty.buffer;
    requires io.netty.codec;
    requires io.netty.common;
    requires io.netty.handler;
    requires io.netty.transport;
    requires org.lz4.java;
    requires org.slf4j;

    exports io.varve.server;
}
