package io.varve.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.testkit.SimulatedDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * A store that release 0.1.0 wrote under this simulation's workload, with what its model then held. Three were killed
 * after a sync, and the fourth was closed. They are never written again.
 */
record Format1Image(SimulatedDisk disk, Model model, Instant time) {
    static final int COUNT = 4;

    /** The number is from 1 to {@link #COUNT}. */
    static Format1Image load(int number) {
        var disk = new SimulatedDisk();
        disk.createDirectory(History.ROOT);
        disk.syncDirectory(History.ROOT.getParent());
        List<String> lines = List.of();
        try (var zip = new ZipInputStream(Format1Image.class.getResourceAsStream("format-1-" + number + ".zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (entry.getName().equals("model.csv")) {
                    lines = new String(zip.readAllBytes(), UTF_8).lines().toList();
                } else {
                    write(disk, History.ROOT.resolve(entry.getName()), zip.readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Instant time = Instant.ofEpochMilli(Long.parseLong(lines.get(0)));
        return new Format1Image(disk, parse(lines.subList(1, lines.size())), time);
    }

    /** Puts the store in a real directory. */
    void copyTo(Path directory) throws IOException {
        for (Path file : disk.files()) {
            Path copy = directory.resolve(History.ROOT.relativize(file).toString());
            Files.createDirectories(copy.getParent());
            Files.write(copy, disk.readBytes(file));
        }
    }

    private static void write(SimulatedDisk disk, Path file, byte[] bytes) {
        if (!disk.exists(file.getParent())) {
            disk.createDirectory(file.getParent());
            disk.syncDirectory(History.ROOT);
        }
        disk.writeBytes(file, bytes);
    }

    /** A line is a family and its revision, or a family and a cell's row, name, expiry and value. */
    private static Model parse(List<String> lines) {
        Map<Kind, Model.Family> families = new EnumMap<>(Kind.class);
        for (String line : lines) {
            String[] fields = line.split(",", -1);
            Kind kind = Kind.valueOf(fields[0]);
            int number = Integer.parseInt(fields[1]);
            if (fields.length == 2) {
                families.put(kind, new Model.Family(number, new ArrayList<>()));
            } else {
                var cell = new Model.Cell(number, Integer.parseInt(fields[2]), fields[4], Long.parseLong(fields[3]));
                families.get(kind).cells().add(cell);
            }
        }
        return new Model(families);
    }
}
