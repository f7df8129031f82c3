package io.varve.bench.system;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What this process uses, by the operating system's count. A figure that only Linux gives is NaN elsewhere. */
public final class Usage {
    private static final double MEGABYTE = 1e6;

    private Usage() {}

    /** Of all threads, native ones included. */
    public static double cpuSeconds() {
        return (double) ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getProcessCpuTime()
                / 1e9;
    }

    /** Counted as pages are dirtied, so writes through a mapping count too. */
    public static double writtenMegabytes() {
        return procField("io", "write_bytes:") / MEGABYTE;
    }

    /** What had to come from the disk, and not from the page cache. */
    public static double readMegabytes() {
        return procField("io", "read_bytes:") / MEGABYTE;
    }

    /** Collects the garbage first. */
    public static double liveHeapMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return (double) ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MEGABYTE;
    }

    /** Resident memory without mapped files. */
    public static double anonymousMegabytes() {
        return procField("status", "RssAnon:") * 1024 / MEGABYTE;
    }

    public static double mappedMegabytes() {
        return procField("status", "RssFile:") * 1024 / MEGABYTE;
    }

    public static double descriptors() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? (double) unix.getOpenFileDescriptorCount()
                : Double.NaN;
    }

    /** All files under a folder, which may come and go meanwhile. */
    public static double diskMegabytes(Path folder) {
        return (double) bytesIn(folder.toFile()) / MEGABYTE;
    }

    private static long bytesIn(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Arrays.stream(children).mapToLong(Usage::bytesIn).sum();
    }

    private static double procField(String file, String label) {
        try {
            return Files.readAllLines(Path.of("/proc/self", file)).stream()
                    .filter(line -> line.startsWith(label))
                    .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElse(Double.NaN);
        } catch (IOException notLinux) {
            return Double.NaN;
        }
    }
}
