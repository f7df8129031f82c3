package io.varve.bench.data;

/**
 * Ranks from zero, of which rank k has a weight of 1 / (k + 1)^0.99. This is the approximation that YCSB uses, from
 * Gray and others, "Quickly generating billion-record synthetic databases". Immutable.
 */
public final class Zipfian {
    private static final double SKEW = 0.99;
    private static final double FIRST_TWO_WEIGHTS = 1 + Math.pow(2, -SKEW);

    private final long ranks;
    private final double allWeights;
    private final double eta;

    public Zipfian(long ranks) {
        double sum = 0;
        for (long k = 1; k <= ranks; k++) {
            sum += Math.pow((double) k, -SKEW);
        }
        this.ranks = ranks;
        allWeights = sum;
        eta = (1 - Math.pow(2.0 / (double) ranks, 1 - SKEW)) / (1 - FIRST_TWO_WEIGHTS / sum);
    }

    /** The rank for a number that was drawn uniformly from 0 up to 1. */
    public long rank(double uniform) {
        double weight = uniform * allWeights;
        if (weight < FIRST_TWO_WEIGHTS) {
            return weight < 1 ? 0 : 1;
        }
        return Math.min(ranks - 1, (long) ((double) ranks * Math.pow(eta * (uniform - 1) + 1, 1 / (1 - SKEW))));
    }
}
