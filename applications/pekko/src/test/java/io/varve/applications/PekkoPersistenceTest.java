package io.varve.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.varve.junit.VarveExtension;
import io.varve.server.Server;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.pekko.persistence.CapabilityFlag;
import org.apache.pekko.persistence.japi.journal.JavaJournalSpec;
import org.apache.pekko.persistence.japi.snapshot.JavaSnapshotStoreSpec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.scalatest.Args;
import org.scalatest.Reporter;
import org.scalatest.Suite;
import org.scalatest.events.Event;
import org.scalatest.events.TestFailed;
import org.scalatest.events.TestSucceeded;
import scala.Option;

/** Pekko's own test kit for persistence plugins, on its plugin for Cassandra. */
@Tag("slow")
@ExtendWith(VarveExtension.class)
class PekkoPersistenceTest {
    @SuppressWarnings("serial") // Every ScalaTest suite is serializable, and none is serialized.
    private static final class JournalSpec extends JavaJournalSpec {
        JournalSpec(Config config) {
            super(config);
        }

        /** The plugin fails such a write, on Cassandra too. */
        @Override
        public CapabilityFlag supportsRejectingNonSerializableObjects() {
            return CapabilityFlag.off();
        }
    }

    @Test
    void theJournalPassesItsSpec(Server server) {
        assertPasses(new JournalSpec(configFor(server)));
    }

    @Test
    void theSnapshotStorePassesItsSpec(Server server) {
        assertPasses(new JavaSnapshotStoreSpec(configFor(server)));
    }

    private static Config configFor(Server server) {
        return ConfigFactory.parseMap(Map.of("datastax-java-driver.basic.contact-points", List.of(server.toString())))
                .withFallback(ConfigFactory.load());
    }

    private static void assertPasses(Suite spec) {
        Queue<Event> events = new ConcurrentLinkedQueue<>();
        spec.run(Option.empty(), argumentsWith(events::add)).waitUntilCompleted();
        assertThat(events).filteredOn(TestFailed.class::isInstance).isEmpty();
        int all = spec.testNames().size();
        assertThat(events)
                .filteredOn(TestSucceeded.class::isInstance)
                .isNotEmpty()
                .hasSize(all);
        System.out.println("All " + all + " tests of " + spec.suiteName() + " passed");
    }

    /** Java must spell out the defaults of a Scala constructor. */
    private static Args argumentsWith(Reporter reporter) {
        return new Args(
                reporter,
                Args.apply$default$2(),
                Args.apply$default$3(),
                Args.apply$default$4(),
                Args.apply$default$5(),
                Args.apply$default$6(),
                Args.apply$default$7(),
                Args.apply$default$8(),
                Args.apply$default$9(),
                Args.apply$default$10());
    }
}
