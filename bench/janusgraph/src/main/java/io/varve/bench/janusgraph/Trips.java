package io.varve.bench.janusgraph;

import io.varve.bench.janusgraph.Flights.Flight;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A question and its answers: the two-leg trips that leave an airport in one window of time, and go on in the next. */
record Trips(String airport, int start, int change, int end, long count, long secondLegMiles) {
    /** Each starts with a flight that is chosen uniformly, so busy airports and hours come up more often. */
    static List<Trips> choose(Flights flights, int windowMinutes, int count, SplittableRandom random) {
        return Stream.generate(
                        () -> flights.all().get(random.nextInt(flights.all().size())))
                .limit(count)
                .map(first -> startingWith(first, windowMinutes, flights))
                .toList();
    }

    private static Trips startingWith(Flight first, int windowMinutes, Flights flights) {
        int change = first.departure() + windowMinutes;
        int end = change + windowMinutes;
        long count = 0;
        long miles = 0;
        for (Flight leg : flights.leaving(first.origin(), first.departure(), change)) {
            for (Flight second : flights.leaving(leg.destination(), change, end)) {
                count++;
                miles += second.distance();
            }
        }
        return new Trips(first.origin(), first.departure(), change, end, count, miles);
    }
}
