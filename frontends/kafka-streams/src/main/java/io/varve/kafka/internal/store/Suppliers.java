package io.varve.kafka.internal.store;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.state.DslKeyValueParams;
import org.apache.kafka.streams.state.DslSessionParams;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.HeadersBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowStore;

/** Streams learns a format from marker interfaces, so each kind of supplier and store has a class for each format. */
public final class Suppliers {
    private Suppliers() {}

    public static KeyValueBytesStoreSupplier of(DslKeyValueParams params) {
        Layout layout = Layout.keyValues(params.name(), params.dslStoreFormat());
        return layout.format() == DslStoreFormat.HEADERS ? new KeyValuesWithHeaders(layout) : new KeyValues(layout);
    }

    public static WindowBytesStoreSupplier of(DslWindowParams params) {
        DslStoreFormat format = requireNonNullElse(params.dslStoreFormat(), DslStoreFormat.TIMESTAMPED);
        Layout layout = Layout.windows(
                params.name(),
                format,
                millis(params.retentionPeriod(), "retention"),
                emitsOnClose(params.emitStrategy()));
        var shape = new VarveWindowStore.Shape(
                millis(params.windowSize(), "window size"), params.retainDuplicates(), params.isSlidingWindow());
        if (shape.sizeMillis() > layout.retentionMillis()) {
            throw new IllegalArgumentException("the retention of " + params.name() + " is less than its window size");
        }
        return format == DslStoreFormat.HEADERS ? new WindowsWithHeaders(layout, shape) : new Windows(layout, shape);
    }

    /** Sessions have no timestamped format: Streams means the plain one by it. */
    public static SessionBytesStoreSupplier of(DslSessionParams params) {
        long retention = millis(params.retentionPeriod(), "retention");
        boolean byTime = emitsOnClose(params.emitStrategy());
        return params.storeFormat() == DslStoreFormat.HEADERS
                ? new SessionsWithHeaders(Layout.sessions(params.name(), DslStoreFormat.HEADERS, retention, byTime))
                : new Sessions(Layout.sessions(params.name(), DslStoreFormat.PLAIN, retention, byTime));
    }

    private static boolean emitsOnClose(EmitStrategy strategy) {
        return strategy.type() == EmitStrategy.StrategyType.ON_WINDOW_CLOSE;
    }

    private static long millis(Duration duration, String what) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("the " + what + " is negative: " + duration);
        }
        return duration.toMillis();
    }

    abstract static class Named {
        final Layout layout;

        Named(Layout layout) {
            this.layout = layout;
        }

        public String name() {
            return layout.name();
        }

        public long retentionPeriod() {
            return layout.retentionMillis();
        }

        public long segmentIntervalMs() {
            return layout.segmentMillis();
        }
    }

    private static class KeyValues extends Named implements KeyValueBytesStoreSupplier {
        KeyValues(Layout layout) {
            super(layout);
        }

        @Override
        public KeyValueStore<Bytes, byte[]> get() {
            return switch (layout.format()) {
                case PLAIN -> new VarveKeyValueStore(layout);
                case TIMESTAMPED -> new VarveKeyValueStore.Timestamped(layout);
                case HEADERS -> new VarveKeyValueStore.WithHeaders(layout);
            };
        }

        @Override
        public String metricsScope() {
            return "varve";
        }
    }

    private static class Windows extends Named implements WindowBytesStoreSupplier {
        private final VarveWindowStore.Shape shape;

        Windows(Layout layout, VarveWindowStore.Shape shape) {
            super(layout);
            this.shape = shape;
        }

        @Override
        public WindowStore<Bytes, byte[]> get() {
            return switch (layout.format()) {
                case PLAIN -> new VarveWindowStore(layout, shape);
                case TIMESTAMPED -> new VarveWindowStore.Timestamped(layout, shape);
                case HEADERS -> new VarveWindowStore.WithHeaders(layout, shape);
            };
        }

        @Override
        public String metricsScope() {
            return "varve-window";
        }

        @Override
        public long windowSize() {
            return shape.sizeMillis();
        }

        @Override
        public boolean retainDuplicates() {
            return shape.retainsDuplicates();
        }
    }

    private static class Sessions extends Named implements SessionBytesStoreSupplier {
        Sessions(Layout layout) {
            super(layout);
        }

        @Override
        public SessionStore<Bytes, byte[]> get() {
            return layout.format() == DslStoreFormat.HEADERS
                    ? new VarveSessionStore.WithHeaders(layout)
                    : new VarveSessionStore(layout);
        }

        @Override
        public String metricsScope() {
            return "varve-session";
        }
    }

    private static final class KeyValuesWithHeaders extends KeyValues implements HeadersBytesStoreSupplier {
        KeyValuesWithHeaders(Layout layout) {
            super(layout);
        }
    }

    private static final class WindowsWithHeaders extends Windows implements HeadersBytesStoreSupplier {
        WindowsWithHeaders(Layout layout, VarveWindowStore.Shape shape) {
            super(layout, shape);
        }
    }

    private static final class SessionsWithHeaders extends Sessions implements HeadersBytesStoreSupplier {
        SessionsWithHeaders(Layout layout) {
            super(layout);
        }
    }
}
