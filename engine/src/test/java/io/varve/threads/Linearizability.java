package io.varve.threads;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Searches for one order of concurrent operations that respects real time and explains every result. */
final class Linearizability {
    /**
     * A finished call.
     *
     * @param effect the state after it, or null for a state in which it could not have had its result
     */
    record Operation<S>(long invoked, long returned, UnaryOperator<S> effect) {}

    /** How many operations of each thread have been placed, and the state that they lead to. */
    private record Point<S>(List<Integer> placed, S state) {}

    private Linearizability() {}

    /** Each inner list has the operations of one thread, in order. */
    static <S> boolean holds(S initial, List<List<Operation<S>>> threads) {
        List<Integer> all = threads.stream().map(List::size).toList();
        Set<Point<S>> reached = new HashSet<>();
        Deque<Point<S>> frontier = new ArrayDeque<>();
        frontier.push(new Point<>(Collections.nCopies(threads.size(), 0), initial));
        while (!frontier.isEmpty()) {
            Point<S> point = frontier.pop();
            if (point.placed.equals(all)) {
                return true;
            }
            successors(point, threads).stream().filter(reached::add).forEach(frontier::push);
        }
        return false;
    }

    /** An operation may come next unless another that is not yet placed had returned before it was invoked. */
    private static <S> List<Point<S>> successors(Point<S> point, List<List<Operation<S>>> threads) {
        List<Operation<S>> heads = new ArrayList<>();
        long firstReturn = Long.MAX_VALUE;
        for (int thread = 0; thread < threads.size(); thread++) {
            int next = point.placed.get(thread);
            Operation<S> head =
                    next < threads.get(thread).size() ? threads.get(thread).get(next) : null;
            firstReturn = head == null ? firstReturn : Math.min(firstReturn, head.returned);
            heads.add(head);
        }
        List<Point<S>> successors = new ArrayList<>();
        for (int thread = 0; thread < threads.size(); thread++) {
            Operation<S> head = heads.get(thread);
            S state = head == null || head.invoked > firstReturn ? null : head.effect.apply(point.state);
            if (state != null) {
                List<Integer> placed = new ArrayList<>(point.placed);
                placed.set(thread, placed.get(thread) + 1);
                successors.add(new Point<>(placed, state));
            }
        }
        return successors;
    }
}
