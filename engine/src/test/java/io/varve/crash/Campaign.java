package io.varve.crash;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The long campaign, which {@code bin/campaign} runs. */
final class Campaign {
    private static final String USAGE = """
            Usage: bin/campaign [--crashes N] [--kills N] [--seed S] [--seeds N] [--minutes M]
              --crashes N  simulate seeds until they have had so many crashes (default 1000000, or no limit with
                           --seeds or --minutes)
              --kills N    how many real processes to kill (default 500)
              --seed S     the first seed (default 1)
              --seeds N    simulate at most so many seeds
              --minutes M  stop after this long, giving the kills at most half of it""";
    private static final List<String> OPTIONS = List.of("--crashes", "--kills", "--seed", "--seeds", "--minutes");

    private static final int KILLS_PER_STORE = 25;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private Campaign() {}

    public static void main(String[] args) throws Exception {
        Map<String, Long> options = parse(args);
        long start = System.nanoTime();
        long nanos = TimeUnit.MINUTES.toNanos(options.getOrDefault("--minutes", Long.MAX_VALUE));
        long firstSeed = options.getOrDefault("--seed", 1L);
        boolean limited = options.containsKey("--seeds") || options.containsKey("--minutes");

        // Daemons, so that a failure ends the process.
        ExecutorService cores = Executors.newFixedThreadPool(CORES, task -> {
            var thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        kill(cores, firstSeed, options.getOrDefault("--kills", 500L), () -> System.nanoTime() - start < nanos / 2);
        simulate(
                cores,
                firstSeed,
                options.getOrDefault("--seeds", Long.MAX_VALUE),
                options.getOrDefault("--crashes", limited ? Long.MAX_VALUE : 1_000_000),
                () -> System.nanoTime() - start < nanos);
    }

    private static void kill(ExecutorService cores, long firstSeed, long kills, BooleanSupplier hasTime)
            throws Exception {
        Queue<Future<Killer>> running = new ArrayDeque<>();
        List<Killer> done = new ArrayList<>();
        for (long begun = 0; ; ) {
            for (; begun < kills && running.size() < CORES && hasTime.getAsBoolean(); begun += KILLS_PER_STORE) {
                long seed = firstSeed + begun / KILLS_PER_STORE;
                long times = Math.min(KILLS_PER_STORE, kills - begun);
                running.add(cores.submit(() -> killOnOneStore(seed, times, hasTime)));
            }
            if (running.isEmpty()) {
                break;
            }
            done.add(running.remove().get());
            System.err.println("... " + sum(done, Killer::kills) + " kills");
        }
        if (kills > 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%,d real kills passed, on %d stores and over %,d batches.%n"
                            + "  %,d came before the process's first write, and %,d of those in a store of format 1.%n",
                    sum(done, Killer::kills),
                    done.size(),
                    sum(done, Killer::batches),
                    sum(done, Killer::killsBeforeWriting),
                    sum(done, Killer::killsInUpgrade));
        }
    }

    private static Killer killOnOneStore(long seed, long times, BooleanSupplier hasTime) throws Exception {
        Path folder = Files.createTempDirectory("varve-kills");
        var killer = new Killer(folder, seed);
        while (killer.kills() < times && hasTime.getAsBoolean()) {
            killer.killOne();
        }
        delete(folder); // A failure leaves it, to be looked at.
        return killer;
    }

    /** Seeds are counted in order, so the result does not depend on the number of cores. */
    private static void simulate(
            ExecutorService cores, long firstSeed, long seeds, long crashes, BooleanSupplier hasTime) throws Exception {
        Queue<Future<Tally>> running = new ArrayDeque<>();
        var tally = new Tally();
        long done = 0;
        while (done < seeds && tally.crashes() < crashes && hasTime.getAsBoolean()) {
            // Seeds differ much in length, so enough are queued to keep the other cores busy during a long one.
            while (running.size() < Math.min(8L * CORES, seeds - done)) {
                long seed = firstSeed + done + running.size();
                running.add(cores.submit(() -> simulate(seed)));
            }
            tally.add(running.remove().get());
            if (++done % 50 == 0) {
                System.err.println("... " + done + " seeds, " + tally.crashes() + " crashes");
            }
        }
        if (done > 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%,d simulated crashes passed, from seeds %d to %d:%n%s%n",
                    tally.crashes(),
                    firstSeed,
                    firstSeed + done - 1,
                    tally);
        }
    }

    private static Tally simulate(long seed) {
        var tally = new Tally();
        new Simulation(seed, tally).run();
        return tally;
    }

    private static long sum(List<Killer> killers, ToLongFunction<Killer> count) {
        return killers.stream().mapToLong(count).sum();
    }

    private static Map<String, Long> parse(String[] args) {
        Map<String, Long> options = new HashMap<>();
        for (int i = 0; i < args.length; i += 2) {
            if (args[i].equals("--help")) {
                System.out.println(USAGE);
                System.exit(0);
            } else if (!OPTIONS.contains(args[i])) {
                refuse("There is no option " + args[i] + ".");
            } else if (i + 1 == args.length || !args[i + 1].matches("[0-9]{1,18}")) {
                refuse(args[i] + " needs a whole number, zero or more.");
            }
            options.put(args[i], Long.valueOf(args[i + 1]));
        }
        return options;
    }

    private static void refuse(String reason) {
        System.err.println(reason + "\n" + USAGE);
        System.exit(2);
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
