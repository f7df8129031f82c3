package io.varve.bench.janusgraph;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.bench.data.Zipfian;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;

/** The flights on the heap: the input of the load, and the source of every right answer. */
final class Flights {
    private static final String HEADER = "date,delay,distance,origin,destination";
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int GENERATED_AIRPORTS = 250;
    private static final int GENERATED_PER_MINUTE = 11;

    /** The departure is in minutes since 1970. */
    record Flight(int departure, int delay, int distance, String origin, String destination) {}

    private final List<Flight> all;
    private final Map<String, List<Flight>> byOrigin = new TreeMap<>();

    private Flights(List<Flight> all) {
        this.all = all;
        for (Flight flight : all) {
            byOrigin.computeIfAbsent(flight.origin, code -> new ArrayList<>()).add(flight);
            byOrigin.computeIfAbsent(flight.destination, code -> new ArrayList<>());
        }
        byOrigin.values().forEach(flights -> flights.sort(Comparator.comparingInt(Flight::departure)));
    }

    /** In order of departure, between a few busy airports and many quiet ones. Always the same. */
    static Flights generate(int count) {
        var random = new SplittableRandom(1);
        var popularity = new Zipfian(GENERATED_AIRPORTS);
        List<Flight> flights = new ArrayList<>(count);
        while (flights.size() < count) {
            long origin = popularity.rank(random.nextDouble());
            long destination = popularity.rank(random.nextDouble());
            if (origin != destination) {
                flights.add(new Flight(
                        flights.size() / GENERATED_PER_MINUTE,
                        random.nextInt(-20, 120),
                        random.nextInt(50, 3000),
                        ("A" + origin).intern(),
                        ("A" + destination).intern()));
            }
        }
        return new Flights(flights);
    }

    /** The first lines of a CSV file, which may be gzipped. */
    static Flights read(Path file, int most) throws IOException {
        List<Flight> flights = new ArrayList<>();
        try (InputStream raw = Files.newInputStream(file);
                var lines = new BufferedReader(new InputStreamReader(
                        file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw, UTF_8))) {
            String header = lines.readLine();
            if (!HEADER.equals(header) && !(BYTE_ORDER_MARK + HEADER).equals(header)) {
                throw new IOException(file + " does not start with the line " + HEADER);
            }
            lines.lines().filter(line -> !line.isBlank()).limit(most).forEach(line -> flights.add(parse(line)));
        }
        if (flights.isEmpty()) {
            throw new IOException(file + " has no flight");
        }
        return new Flights(flights);
    }

    List<Flight> all() {
        return all;
    }

    List<String> airports() {
        return List.copyOf(byOrigin.keySet());
    }

    List<Flight> leaving(String airport) {
        return byOrigin.getOrDefault(airport, List.of());
    }

    /** From the first minute up to but without the second. */
    List<Flight> leaving(String airport, int from, int to) {
        List<Flight> flights = leaving(airport);
        return flights.subList(firstAt(flights, from), firstAt(flights, to));
    }

    private static int firstAt(List<Flight> sorted, int minute) {
        int low = 0;
        for (int high = sorted.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (sorted.get(middle).departure < minute) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static Flight parse(String line) {
        String[] fields = line.split(",", -1);
        try {
            return new Flight(
                    Math.toIntExact(LocalDateTime.parse(fields[0]).toEpochSecond(ZoneOffset.UTC) / 60),
                    Integer.parseInt(fields[1]),
                    Integer.parseInt(fields[2]),
                    fields[3].intern(),
                    fields[4].intern());
        } catch (DateTimeParseException | NumberFormatException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("not a flight: " + line, e);
        }
    }
}
