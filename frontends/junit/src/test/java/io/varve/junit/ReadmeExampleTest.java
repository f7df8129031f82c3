package io.varve.junit;

import static org.junit.jupiter.api.Assertions.assertNull;

import com.datastax.oss.driver.api.core.CqlSession;
import io.varve.server.Server;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** With its default settings, the driver waits a second after each change of schema and two when it closes. */
@Tag("slow")
@ExtendWith(VarveExtension.class)
class ReadmeExampleTest {
    @Test
    void tokensExpire(Server server, MovableClock clock) {
        var driver = CqlSession.builder().addContactPoint(server.address()).withLocalDatacenter("datacenter1");
        try (CqlSession cql = driver.build()) {
            cql.execute("CREATE KEYSPACE app WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
            cql.execute("CREATE TABLE app.tokens (id text PRIMARY KEY)");
            cql.execute("INSERT INTO app.tokens (id) VALUES ('a') USING TTL 3600");
            clock.advance(Duration.ofHours(1));
            assertNull(cql.execute("SELECT * FROM app.tokens").one());
        }
    }
}
