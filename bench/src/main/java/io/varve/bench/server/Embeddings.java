package io.varve.bench.server;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded vectors of unit length. Like a language model's, they vary in far fewer directions than they have elements. Vectors
 * of pure noise would be unfair to an index that walks a graph.
 */
final class Embeddings {
    private static final int DIRECTIONS = 24;
    private static final double NOISE = 0.5;

    private final Random random = new Random(1);
    private final double[][] directions;

    Embeddings(int dimension) {
        directions =
                Stream.generate(() -> gaussians(DIRECTIONS)).limit(dimension).toArray(double[][]::new);
    }

    float[] next() {
        double[] weights = gaussians(DIRECTIONS);
        double[] elements = new double[directions.length];
        double squares = 0;
        for (int i = 0; i < elements.length; i++) {
            elements[i] = NOISE * random.nextGaussian();
            for (int j = 0; j < DIRECTIONS; j++) {
                elements[i] += weights[j] * directions[i][j];
            }
            squares += elements[i] * elements[i];
        }
        float[] vector = new float[elements.length];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = (float) (elements[i] / Math.sqrt(squares));
        }
        return vector;
    }

    /** The indexes of the vectors that are nearest to a target, by comparing it with each. */
    static Set<Integer> nearest(List<float[]> vectors, float[] target, int count) {
        double[] cosines = vectors.stream()
                .mapToDouble(vector -> dotProduct(vector, target))
                .toArray();
        double least = Arrays.stream(cosines)
                .sorted()
                .skip(Math.max(0, cosines.length - count))
                .findFirst()
                .orElseThrow();
        return IntStream.range(0, cosines.length)
                .filter(i -> cosines[i] >= least)
                .boxed()
                .collect(Collectors.toSet());
    }

    private static double dotProduct(float[] a, float[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (double) a[i] * b[i];
        }
        return sum;
    }

    private double[] gaussians(int count) {
        return DoubleStream.generate(random::nextGaussian).limit(count).toArray();
    }
}
