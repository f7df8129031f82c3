package io.varve.bench.ycsb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.store.Store;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.Status;

/** Adds what YCSB's verification leaves out: that a record has all its fields, and anything at all about a scan. */
@SuppressWarnings({"JdkObsolete", "NonApiType"}) // YCSB's signatures have Vector and HashMap.
public final class CheckedBinding extends StoreBinding {
    private final Store.Client client;
    private final int fieldCount;
    private byte[] previousRow = {};
    private boolean scanStarted;

    public CheckedBinding(Store.Client client, int fieldCount) {
        this.client = client;
        this.fieldCount = fieldCount;
    }

    @Override
    protected Store.Client client() {
        return client;
    }

    @Override
    public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
        Status status = super.read(table, key, fields, result);
        WrongAnswerException.checkCount(result.size(), fields == null ? fieldCount : fields.size(), "a record");
        return status;
    }

    @Override
    public Status scan(
            String table,
            String firstKey,
            int records,
            @Nullable Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        previousRow = firstKey.getBytes(US_ASCII);
        scanStarted = false;
        Status status = super.scan(table, firstKey, records, fields, result);
        if (result.isEmpty() || result.size() > records || (result.size() < records && hasRowAfter(previousRow))) {
            throw new WrongAnswerException("a scan of " + records + " records gave " + result.size());
        }
        result.forEach(each -> WrongAnswerException.checkCount(each.size(), fieldCount, "a scanned record"));
        return status;
    }

    /** YCSB starts each value with "key:field". Making the rest again would take longer than most engines' scans. */
    @Override
    protected void scanned(byte[] row, String field, byte[] value) {
        int order = Arrays.compareUnsigned(row, previousRow);
        if (scanStarted ? order < 0 : order != 0) {
            throw new WrongAnswerException("record " + new String(row, US_ASCII) + " is out of order");
        }
        boolean itsOwn = value.length == Values.BYTES && Arrays.equals(value, 0, row.length, row, 0, row.length);
        for (int i = 0; itsOwn && i < field.length(); i++) {
            itsOwn = value[row.length + 1 + i] == field.charAt(i);
        }
        if (!itsOwn) {
            throw new WrongAnswerException(field + " of " + new String(row, US_ASCII) + " has a wrong value");
        }
        previousRow = row;
        scanStarted = true;
    }

    private boolean hasRowAfter(byte[] last) {
        boolean[] found = {false};
        client.readRows(last, 2, (row, column, value) -> found[0] |= !Arrays.equals(row, last));
        return found[0];
    }
}
