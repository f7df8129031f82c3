package io.varve.bench.micro;

import com.sun.management.ThreadMXBean;
import io.varve.Buffers;
import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.Keys;
import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.system.ScratchFolder;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Varve's buffer API, for {@code -prof gc}, on rows in two runs and a memtable. That profiler counts every thread, so
 * the figure for a put includes its share of flushes and compactions. Each iteration also prints the caller's own.
 */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms256m", "-Xmx256m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"})
@SuppressWarnings("NullAway.Init") // JMH calls the setup.
public class Allocation {
    private static final int ROWS = 300_000;

    private final byte[] rowBytes = new byte[Keys.BYTES];
    private final byte[] valueBytes = new byte[Values.BYTES];
    private final ByteBuffer row = ByteBuffer.wrap(rowBytes);
    private final ByteBuffer name = ByteBuffer.allocateDirect(Long.BYTES);
    private final ByteBuffer value = ByteBuffer.wrap(valueBytes);
    private final Values values = new Values();
    private final SplittableRandom random = new SplittableRandom(1);
    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private ColumnFamily<byte[], Long, byte[]> family;
    private Buffers buffers;
    private long operations;
    private long bytesBefore;

    @Setup
    public void open() {
        ScratchFolder folder = ScratchFolder.in(ScratchFolder.systemParent());
        Varve db = Varve.open(folder.path());
        // The profiler would count a tear-down, and so the closing flush, into the last iteration.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            db.close();
            folder.close();
        }));
        family = db.keyspace("bench").family("Cells", Type.BYTES, Type.LONG, Type.BYTES);
        buffers = family.buffers();
        for (int i = 0; i < ROWS; i++) {
            if (i == ROWS / 3 || i == ROWS / 3 * 2) {
                family.flush();
            }
            write(i);
        }
    }

    @Setup(Level.Iteration)
    public void startCounting() {
        operations = 0;
        bytesBefore = threads.getCurrentThreadAllocatedBytes();
    }

    @TearDown(Level.Iteration)
    public void printCount() {
        double bytes = (double) (threads.getCurrentThreadAllocatedBytes() - bytesBefore);
        System.out.printf(Locale.ROOT, "[calling thread: %.3f B/op] ", bytes / (double) operations);
    }

    @Benchmark
    public void put() {
        write(random.nextInt(ROWS));
    }

    @Benchmark
    public void get() {
        Keys.RANDOM.write(random.nextInt(ROWS), rowBytes);
        check(buffers.get(row, name, value.clear()));
    }

    /** One operation is one cell. Opening the cursor does allocate, once for all of them. */
    @Benchmark
    @OperationsPerInvocation(ROWS)
    public void cursor() {
        long cells = 0;
        try (Cursor<byte[], Long, byte[]> cursor = family.rows().cursor()) {
            for (; cursor.next(); cells++) {
                cursor.readRow(row.clear());
                cursor.readName(name.clear());
                check(cursor.readValue(value.clear()));
            }
        }
        WrongAnswerException.checkCount(cells, ROWS, "a scan");
    }

    private void write(int number) {
        Values.write(Keys.RANDOM.write(number, rowBytes), 0, Values.LOADED, valueBytes);
        buffers.put(row, name, value);
        operations++;
    }

    private void check(int valueLength) {
        values.checkLoaded(rowBytes, name.getLong(0), valueLength == Values.BYTES ? valueBytes : null);
        operations++;
    }
}
