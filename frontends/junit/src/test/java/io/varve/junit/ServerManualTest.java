package io.varve.junit;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import io.varve.cql.Cql;
import io.varve.server.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the samples of docs/server.md that need no command line. */
class ServerManualTest {
    @Test
    void theJavaSampleListensOnLoopback(@TempDir Path folder) throws IOException {
        try (Cql cql = Cql.open(folder);
                Server server = Server.start(cql)) {
            InetSocketAddress address = server.address(); // loopback, on a free port
            assertThat(address.getAddress().isLoopbackAddress()).isTrue();
            assertThat(address.getPort()).isPositive();
        }

        String sample = block("java").replace("Path.of(\"data\")", "folder").replaceFirst("}\\s*$", "");
        assertThat(Files.readString(Path.of("src/test/java/io/varve/junit/ServerManualTest.java")))
                .containsIgnoringWhitespaces(sample);
    }

    @Test
    @Tag("slow")
    @ExtendWith(VarveExtension.class)
    void theDriversSettingsRemoveItsPauses(Server server) throws IOException {
        var driver = CqlSession.builder()
                .withConfigLoader(DriverConfigLoader.fromString(block("hocon")))
                .addContactPoint(server.address())
                .withLocalDatacenter(Server.DATACENTER);
        try (CqlSession session = driver.build()) {
            session.execute(
                    "CREATE KEYSPACE a WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");

            assertThat(session.getMetadata().getKeyspace("a")).isPresent();
            DriverExecutionProfile settings = session.getContext().getConfig().getDefaultProfile();
            assertThat(settings.getDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW))
                    .isZero();
            assertThat(settings.getInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD))
                    .isZero();
            assertThat(settings.getInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD))
                    .isZero();
        }
    }

    private static String block(String language) throws IOException {
        return Files.readString(Path.of("../../docs/server.md"))
                .split("```" + language + "\\R", -1)[1]
                .split("```", -1)[0];
    }
}
