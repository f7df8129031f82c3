package io.varve.bench.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server, and how it is launched: on loopback, with all its files in one folder. */
enum Contender {
    VARVE {
        @Override
        List<String> command(Path folder, int port) {
            return List.of(LAUNCHER, "serve", folder.resolve("data").toString(), "--port", String.valueOf(port));
        }
    },
    /** With its default settings, but for one token and no wait for other nodes, which make it start sooner. */
    CASSANDRA {
        @Override
        List<String> command(Path folder, int port) throws IOException {
            Path module = HOME.resolve("cassandra");
            String libraries = Files.readString(module.resolve("target/classpath"));
            Path settings =
                    Files.writeString(folder.resolve("cassandra.yaml"), YAML.formatted(port, Launch.freePort()));
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xms2g",
                    "-Xmx2g",
                    "@" + module.resolve("jvm.options"),
                    "-Djava.io.tmpdir=" + folder,
                    "-Dcassandra-foreground=yes",
                    "-Dcassandra.config=" + settings.toUri(),
                    "-Dcassandra.storagedir=" + folder.resolve("data"),
                    "-Dcassandra.triggers_dir=" + Files.createDirectory(folder.resolve("triggers")),
                    "-Dcassandra.skip_wait_for_gossip_to_settle=0"));
            for (String jar : libraries.split(File.pathSeparator, -1)) {
                if (jar.contains(File.separator + "jamm-")) {
                    command.add("-javaagent:" + jar);
                }
            }
            String classPath = module.resolve("target/classes") + File.pathSeparator + libraries;
            command.addAll(List.of("-cp", classPath, "org.apache.cassandra.service.CassandraDaemon"));
            return command;
        }
    };

    private static final Path HOME =
            Path.of(System.getProperty("bench.home", "bench")).toAbsolutePath();
    private static final String LAUNCHER = HOME.resolveSibling("bin/varve").toString();
    private static final String YAML = """
            cluster_name: bench
            partitioner: org.apache.cassandra.dht.Murmur3Partitioner
            num_tokens: 1
            endpoint_snitch: SimpleSnitch
            listen_address: 127.0.0.1
            rpc_address: 127.0.0.1
            native_transport_port: %1$s
            storage_port: %2$s
            seed_provider:
              - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                parameters:
                  - seeds: "127.0.0.1:%2$s"
            commitlog_sync: periodic
            commitlog_sync_period: 10000ms
            # Writes may have to wait while it flushes a graph of vectors.
            write_request_timeout: 20m
            native_transport_timeout: 20m
            """;

    abstract List<String> command(Path folder, int port) throws IOException;
}
