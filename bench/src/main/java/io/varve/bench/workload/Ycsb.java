package io.varve.bench.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Store;
import io.varve.bench.ycsb.CheckedClient;
import io.varve.bench.ycsb.StoreBinding;
import java.util.Map;
import java.util.Properties;
import site.ycsb.DB;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/**
 * YCSB's own core workload on a binding that verifies every read, stepped by the comparison's timer. One thread only.
 */
final class Ycsb implements Operation {
    private static final int HASH_DIGITS = 19;
    private static final int SHARED_ZEROS = 9;

    private final Records records;
    private final DB db;
    private final boolean loading;

    Ycsb(Table table, Store.Client client, Workload workload) {
        db = new StoreBinding(new CheckedClient(client, table.columns()));
        loading = workload.isLoad();
        var properties = new Properties();
        properties.putAll(Map.of(
                "fieldcount", String.valueOf(table.columns()),
                "zeropadding", String.valueOf(digits(table.keys())),
                "requestdistribution", "zipfian",
                "readproportion", "0",
                "updateproportion", "0"));
        properties.putAll(mix(workload));
        Measurements.setProperties(properties);
        records = new Records();
        records.start(properties, table.rows());
        if (workload == Workload.YCSB_E) { // Its inserts must go on from where those of D ended.
            records.start(properties, records.countFrom(table.rows(), client));
        }
    }

    /** Keys are padded to one length, which RocksDB's prefix filter needs, and further to give them a long prefix. */
    static int rowBytes(Keys keys) {
        return "user".length() + digits(keys);
    }

    @Override
    public long run(long step) {
        if (!(loading ? records.doInsert(db, null) : records.doTransaction(db, null))) {
            throw new IllegalStateException("YCSB gave up at step " + step);
        }
        return 1;
    }

    private static int digits(Keys keys) {
        return HASH_DIGITS + (keys == Keys.DECIMAL ? SHARED_ZEROS : 0);
    }

    /** YCSB's jar does not have its workload files. */
    private static Map<String, String> mix(Workload workload) {
        return switch (workload) {
            case YCSB_A -> Map.of("readproportion", "0.5", "updateproportion", "0.5");
            case YCSB_B -> Map.of("readproportion", "0.95", "updateproportion", "0.05");
            case YCSB_D ->
                Map.of("readproportion", "0.95", "insertproportion", "0.05", "requestdistribution", "latest");
            case YCSB_E -> Map.of("scanproportion", "0.95", "insertproportion", "0.05", "maxscanlength", "100");
            case YCSB_F -> Map.of("readproportion", "0.5", "readmodifywriteproportion", "0.5");
            default -> Map.of("readproportion", "1");
        };
    }

    /** Is made only once YCSB's measurements have properties, since its constructor asks for them. */
    private static final class Records extends CoreWorkload {
        void start(Properties properties, long count) {
            properties.setProperty("recordcount", String.valueOf(count));
            properties.setProperty("operationcount", String.valueOf(count));
            try {
                init(properties);
            } catch (WorkloadException e) {
                throw new IllegalStateException("YCSB refused its settings", e);
            }
        }

        long countFrom(long known, Store.Client client) {
            long count = known;
            while (client.get(buildKeyName(count).getBytes(US_ASCII), 0) != null) {
                count++;
            }
            return count;
        }
    }
}
