package io.varve.bench.data;

/** A store returned something other than what was written. */
public final class WrongAnswerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WrongAnswerException(String message) {
        super(message);
    }

    public static void checkCount(long actual, long expected, String what) {
        if (actual != expected) {
            throw new WrongAnswerException(what + " gave " + actual + " cells, not " + expected);
        }
    }
}
