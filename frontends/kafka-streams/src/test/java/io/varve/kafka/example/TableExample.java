package io.varve.kafka.example;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Utils;

/** Starts a broker and two nodes, writes some rows, kills a node and reads every row from the other. */
public final class TableExample {
    private static final List<String> USERS = List.of("ann", "bob", "cyd", "dee", "eve", "flo");

    private TableExample() {}

    public static void main(String[] args) throws Exception {
        Path directory = Files.createTempDirectory("varve-table");
        try (var broker = new Broker(directory.resolve("broker"))) {
            broker.createTopic(UsersNode.TOPIC, 4);
            write(broker);
            read(broker, directory);
        } finally {
            Utils.delete(directory.toFile());
        }
    }

    private static void write(Broker broker) {
        try (var writer = UsersNode.TABLE.writer(Map.of("bootstrap.servers", broker.address()))) {
            for (String user : USERS) {
                writer.row(user)
                        .put("profile", "email", user + "@example.com")
                        .put("sessions", "token", "secret", Duration.ofHours(1))
                        .send()
                        .join();
            }
        }
    }

    private static void read(Broker broker, Path directory) throws Exception {
        int first = Broker.freePort();
        int second = Broker.freePort();
        try (var doomed = new Jvm(UsersNode.class, broker.address(), first, directory.resolve("first"));
                var survivor = new Jvm(UsersNode.class, broker.address(), second, directory.resolve("second"))) {
            Map<String, Integer> owners = owners(second);
            while (!owners.containsValue(first) && doomed.isAlive() && survivor.isAlive()) {
                Thread.sleep(500); // One node may have all the rows until the other has joined.
                owners = owners(second);
            }
            print(owners);

            System.out.println("Killing the node on port " + first);
            doomed.kill();
            print(owners(second));
        }
    }

    /** Reads every row through one node, and notes which node answered. */
    private static Map<String, Integer> owners(int port) throws InterruptedException {
        var client = new UsersClient();
        Map<String, Integer> owners = new TreeMap<>();
        for (String user : USERS) {
            owners.put(user, client.await(port, user, rowOf(user)));
        }
        return owners;
    }

    private static void print(Map<String, Integer> owners) {
        owners.forEach((user, port) -> System.out.println("Port " + port + " has " + user + ": " + rowOf(user)));
    }

    private static String rowOf(String user) {
        return "profile:email=" + user + "@example.com sessions:token=secret";
    }
}
