package io.varve.kafka.cluster;

import io.varve.kafka.VarveStores;
import io.varve.kafka.example.Jvm;
import java.io.IOException;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;

/** Counts a topic's keys exactly once in all three kinds of store, and signs each count with the node's name. */
final class CountingNode {
    static final Duration WINDOW = Duration.ofSeconds(1);

    private CountingNode() {}

    /** Takes the broker, the application's id, a name, a directory and whether stores are transactional. */
    public static void main(String[] args) throws IOException {
        String application = args[1];
        var settings = new Properties();
        settings.put("dsl.store.suppliers.class", VarveStores.class.getName());
        settings.put("bootstrap.servers", args[0]);
        settings.put("application.id", application);
        settings.put("state.dir", args[3]);
        settings.put("enable.transactional.statestores", args[4]);
        settings.put("processing.guarantee", "exactly_once_v2");
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        settings.put("session.timeout.ms", 6000);
        settings.put("heartbeat.interval.ms", 500);
        // With no cache and long transactions, a kill nearly always finds uncommitted writes in the stores.
        settings.put("statestore.cache.max.bytes", 0);
        settings.put("commit.interval.ms", 1000);

        var builder = new StreamsBuilder();
        KGroupedStream<String, String> keys =
                builder.<String, String>stream(application + "-in").groupByKey();
        Duration day = Duration.ofDays(1);
        keys.count()
                .toStream()
                .merge(keys.windowedBy(TimeWindows.ofSizeAndGrace(WINDOW, day))
                        .count()
                        .toStream((window, count) ->
                                window.key() + "@" + window.window().start()))
                .merge(keys.windowedBy(SessionWindows.ofInactivityGapWithNoGrace(day))
                        .count()
                        .toStream((session, count) -> session.key() + "@session"))
                .filter((key, count) -> count != null)
                .map((key, count) -> KeyValue.pair(key, count + " " + args[2]))
                .to(application + "-out");

        var streams = new KafkaStreams(builder.build(), settings);
        streams.start();
        Jvm.runUntilParentEnds();
    }
}
