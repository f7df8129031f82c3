package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

/**
 * How near two vectors of floats are: the higher, the nearer. Terms are added in the order in which Cassandra adds them,
 * so that the results have the same bits.
 */
public enum Similarity {
    COSINE,
    DOT_PRODUCT,
    EUCLIDEAN;

    /** Up to this, no sum of squares overflows. */
    private static final double MAX_ELEMENT = 1e17;

    /** From this on, the square of a vector's largest element keeps all its digits. */
    private static final float MIN_LARGEST_ELEMENT = 0x1p-50f;

    private static final int BLOCK = 8;

    public float between(float[] a, float[] b) {
        return switch (this) {
            case COSINE -> (1 + cosine(a, b)) / 2;
            case DOT_PRODUCT -> (1 + dotProduct(a, b)) / 2;
            case EUCLIDEAN -> 1 / (1 + squareDistance(a, b));
        };
    }

    /** The same for a search, in which vectors so short that their squares vanish in a float must still find their place. */
    public float rank(float[] a, float[] b) {
        return this == COSINE ? between(lengthened(a), lengthened(b)) : between(a, b);
    }

    /** A vector of zeros has no angle to any other. */
    public void requireDefinedFor(float[] vector) {
        boolean defined = this != COSINE;
        for (int i = 0; i < vector.length && !defined; i++) {
            defined = vector[i] != 0;
        }
        require(defined, "a vector of zeros has no cosine similarity");
    }

    /** Refuses a vector that a search could not rank. */
    public void requireSearchable(float[] vector) {
        requireDefinedFor(vector);
        for (float element : vector) {
            if (!(Math.abs(element) <= MAX_ELEMENT)) {
                throw invalid(
                        "the elements of an indexed vector are from -%1$s to %1$s, unlike %2$s", MAX_ELEMENT, element);
            }
        }
    }

    /** A vector in the same direction that is not too short. */
    private static float[] lengthened(float[] vector) {
        for (float element : vector) {
            if (Math.abs(element) >= MIN_LARGEST_ELEMENT) {
                return vector;
            }
        }
        float[] longer = new float[vector.length];
        for (int i = 0; i < longer.length; i++) {
            longer[i] = vector[i] / (MIN_LARGEST_ELEMENT * MIN_LARGEST_ELEMENT);
        }
        return longer;
    }

    private static float cosine(float[] a, float[] b) {
        float product = 0;
        float squaresOfA = 0;
        float squaresOfB = 0;
        for (int i = 0; i < a.length; i++) {
            product += a[i] * b[i];
            squaresOfA += a[i] * a[i];
            squaresOfB += b[i] * b[i];
        }
        return (float) (product / Math.sqrt((double) squaresOfA * squaresOfB));
    }

    private static float dotProduct(float[] a, float[] b) {
        float sum = 0;
        int i = 0;
        for (; i < a.length % BLOCK; i++) {
            sum += a[i] * b[i];
        }
        for (; i < a.length; i += BLOCK) {
            float block = 0;
            for (int j = 0; j < BLOCK; j++) {
                block += a[i + j] * b[i + j];
            }
            sum += block;
        }
        return sum;
    }

    private static float squareDistance(float[] a, float[] b) {
        float sum = 0;
        int i = 0;
        for (; i + BLOCK <= a.length; i += BLOCK) {
            float block = 0;
            for (int j = 0; j < BLOCK; j++) {
                block += square(a[i + j] - b[i + j]);
            }
            sum += block;
        }
        for (; i < a.length; i++) {
            sum += square(a[i] - b[i]);
        }
        return sum;
    }

    private static float square(float x) {
        return x * x;
    }
}
