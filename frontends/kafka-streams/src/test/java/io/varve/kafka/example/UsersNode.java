package io.varve.kafka.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.varve.kafka.TableNode;
import io.varve.kafka.WideTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.HostInfo;

/** A node of the table "users". It answers {@code GET /ROW} with the row, or with a redirect to the row's owner. */
public final class UsersNode {
    public static final String TOPIC = "users";
    public static final WideTable<String, String, String> TABLE =
            WideTable.of(TOPIC, Serdes.String(), Serdes.String(), Serdes.String());

    private UsersNode() {}

    /** Takes the broker's address, a port to listen on and a directory. */
    public static void main(String[] args) throws IOException {
        int port = Integer.parseInt(args[1]);
        TableNode<String, String, String> node = TABLE.node(Map.of(
                "application.id",
                "users-table",
                "bootstrap.servers",
                args[0],
                "application.server",
                Broker.HOST + ":" + port,
                "state.dir",
                args[2],
                // How soon a dead node is noticed. The default is 45 seconds.
                "session.timeout.ms",
                6000,
                "heartbeat.interval.ms",
                500));
        node.start();

        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(Broker.HOST)[0], port), 0);
        server.createContext("/", exchange -> serve(node, exchange));
        server.start();
        Jvm.runUntilParentEnds();
    }

    private static void serve(TableNode<String, String, String> node, HttpExchange exchange) throws IOException {
        String row = exchange.getRequestURI().getPath().substring(1);
        Optional<HostInfo> elsewhere = node.owner(row).filter(owner -> !owner.equals(node.address()));
        if (elsewhere.isPresent()) {
            String url = "http://" + elsewhere.get().host() + ":"
                    + elsewhere.get().port() + exchange.getRequestURI().getRawPath();
            exchange.getResponseHeaders().set("Location", url);
            reply(exchange, 307, url);
            return;
        }
        try {
            reply(
                    exchange,
                    200,
                    node.row(row).stream()
                            .map(cell -> cell.family() + ":" + cell.name() + "=" + cell.value())
                            .collect(joining(" ")));
        } catch (InvalidStateStoreException notReady) {
            reply(exchange, 503, notReady.getMessage());
        }
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
        }
    }
}
