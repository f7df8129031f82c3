package io.varve.bench.scale;

import io.varve.bench.system.Markdown;
import java.util.function.Consumer;

/** Prints a case's figures as they come, and remembers whether every claim held. */
final class Report {
    private final Consumer<String> out;
    private boolean passed = true;

    Report(Consumer<String> out) {
        this.out = out;
    }

    void print(String line) {
        out.accept(line);
    }

    void timed(String what, Runnable work) {
        long start = System.nanoTime();
        work.run();
        print(what + ": " + Markdown.number((double) (System.nanoTime() - start) / 1e9) + " s");
    }

    void check(boolean holds, String claim) {
        passed &= holds;
        print((holds ? "holds: " : "DOES NOT HOLD: ") + claim);
    }

    boolean passed() {
        return passed;
    }
}
