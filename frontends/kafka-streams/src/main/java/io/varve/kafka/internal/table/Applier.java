package io.varve.kafka.internal.table;

import io.varve.kafka.VarveStores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies one partition's mutations. It writes only the cells that win, because the changelog keeps a key's last record
 * and knows nothing of timestamps.
 */
public final class Applier extends ContextualProcessor<byte[], byte[], Void, Void> {
    public static final String STORE = "cells";

    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);
    /** Kafka's default for how long a changelog's tombstones stay. */
    private static final Duration MIN_TOMBSTONE_LIFE = Duration.ofDays(1);

    private final Duration grace;

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private KeyValueStore<Bytes, byte[]> store;

    private Applier(Duration grace) {
        this.grace = grace;
    }

    public static Topology topology(String topic, Duration grace) {
        long tombstoneMillis = Math.max(grace.toMillis(), MIN_TOMBSTONE_LIFE.toMillis());
        var cells = Stores.keyValueStoreBuilder(
                        VarveStores.keyValues(STORE, DslStoreFormat.PLAIN), Serdes.Bytes(), Serdes.ByteArray())
                .withLoggingEnabled(Map.of(TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(tombstoneMillis)));
        return new Topology()
                .addSource(
                        AutoOffsetReset.earliest(),
                        "mutations",
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        topic)
                .addProcessor("apply", () -> new Applier(grace), "mutations")
                .addStateStore(cells, "apply");
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
        super.init(context);
        store = context.getStateStore(STORE);
        var sweeper = new Sweeper(store);
        context.schedule(SWEEP_INTERVAL, PunctuationType.WALL_CLOCK_TIME, now -> sweeper.step(now - grace.toMillis()));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        byte[] row = record.key();
        if (row == null || record.value() == null) {
            skip("it lacks a key or a value");
            return;
        }
        Map<Bytes, byte[]> cells;
        try {
            cells = Changes.decode(row, record.value());
        } catch (IllegalArgumentException e) {
            skip(String.valueOf(e.getMessage()));
            return;
        }
        List<KeyValue<Bytes, byte[]>> winners = new ArrayList<>();
        cells.forEach((column, cell) -> {
            Bytes key = RowKeys.key(row, column);
            if (Cells.beats(cell, store.get(key))) {
                winners.add(KeyValue.pair(key, cell));
            }
        });
        store.putAll(winners);
    }

    /** Failing would stop the partition for good, on every node in turn. */
    private void skip(String reason) {
        context()
                .recordMetadata()
                .ifPresent(at ->
                        LOG.error("Skipped offset {} of {}-{}: {}", at.offset(), at.topic(), at.partition(), reason));
    }
}
