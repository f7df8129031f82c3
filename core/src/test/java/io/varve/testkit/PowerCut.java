package io.varve.testkit;

import java.util.Random;

/** The luck of one power cut. Data and directory changes fare separately, and each is often all lost or all kept. */
record PowerCut(Random random, double dataKept, double namesKept) {
    private static final double[] CHANCES = {0, 0, 0.1, 0.5, 0.5, 0.9, 1, 1};

    static PowerCut of(Random source) {
        var random = new Random(source.nextLong()); // Neighbouring seeds would all make the same first choice.
        double data = CHANCES[random.nextInt(CHANCES.length)];
        return new PowerCut(random, data, random.nextBoolean() ? data : CHANCES[random.nextInt(CHANCES.length)]);
    }

    boolean keepsData() {
        return random.nextDouble() < dataKept;
    }

    boolean keepsName() {
        return random.nextDouble() < namesKept;
    }

    /** Whether data that was not kept is left in some state other than its durable one. */
    boolean mangles() {
        return dataKept > 0 && random.nextBoolean();
    }
}
