package io.varve.threads;

import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/** The sequential model of two cells, and what each kind of call does to it, given its result. */
record Registers(long first, long second) {
    static final long ABSENT = 0;
    static final Registers EMPTY = new Registers(ABSENT, ABSENT);

    long get(int cell) {
        return cell == 0 ? first : second;
    }

    Registers with(int cell, long value) {
        return cell == 0 ? new Registers(value, second) : new Registers(first, value);
    }

    static UnaryOperator<Registers> read(int cell, long result) {
        return state -> state.get(cell) == result ? state : null;
    }

    static UnaryOperator<Registers> readBoth(Registers result) {
        return state -> state.equals(result) ? state : null;
    }

    static UnaryOperator<Registers> write(int cell, long value) {
        return state -> state.with(cell, value);
    }

    static UnaryOperator<Registers> change(int cell, LongUnaryOperator function, long result) {
        return state -> function.applyAsLong(state.get(cell)) == result ? state.with(cell, result) : null;
    }

    /** A write to one cell on the condition that one, the same or the other, holds a value. */
    static UnaryOperator<Registers> writeIf(int tested, long expected, int cell, long value, boolean committed) {
        return state -> {
            if ((state.get(tested) == expected) != committed) {
                return null;
            }
            return committed ? state.with(cell, value) : state;
        };
    }

    static UnaryOperator<Registers> replaceBoth(Registers expected, Registers next, boolean committed) {
        return state -> {
            if (state.equals(expected) != committed) {
                return null;
            }
            return committed ? next : state;
        };
    }
}
