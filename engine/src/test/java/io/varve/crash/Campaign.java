package io.varve.crash;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The long campaign, which {@code bin/campaign} runs. */
final class Campaign {
    private static final String USAGE = """
            Usage: bin/campaign [--seed S] [--seeds N] [--kills N] [--minutes M]
              --seed S     the first seed of the simulation (default 1)
              --seeds N    how many seeds to simulate (default 1000, or no limit with --minutes)
              --kills N    how many real processes to kill (default 200)
              --minutes M  stop after this long, giving the kills at most half of it""";
    private static final List<String> OPTIONS = List.of("--seed", "--seeds", "--kills", "--minutes");

    private Campaign() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Map<String, Long> options = parse(args);
        long start = System.nanoTime();
        long nanos = TimeUnit.MINUTES.toNanos(options.getOrDefault("--minutes", Long.MAX_VALUE));
        long firstSeed = options.getOrDefault("--seed", 1L);
        long seeds = options.getOrDefault("--seeds", options.containsKey("--minutes") ? Long.MAX_VALUE : 1000);
        long kills = options.getOrDefault("--kills", 200L);

        if (kills > 0) {
            Path folder = Files.createTempDirectory("varve-kills");
            var killer = new Killer(folder, firstSeed);
            while (killer.kills() < kills && System.nanoTime() - start < nanos / 2) {
                killer.killOne();
                showProgress(killer.kills(), 20, killer.kills() + " kills");
            }
            System.out.println(killer);
            delete(folder); // A failure leaves it, to be looked at.
        }

        var tally = new Tally();
        long done = 0;
        while (done < seeds && System.nanoTime() - start < nanos) {
            new Simulation(firstSeed + done++, tally).run();
            showProgress(done, 50, done + " seeds, " + tally.crashes() + " crashes");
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

    private static void showProgress(long done, int every, String text) {
        if (done % every == 0) {
            System.err.println("... " + text);
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
