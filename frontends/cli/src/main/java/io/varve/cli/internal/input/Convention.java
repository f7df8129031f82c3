package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One of two ways to write something, which a file keeps to. A flag settles it, or the first value that shows it. */
final class Convention<T extends Enum<T>> {
    private final String flag;
    private @Nullable T chosen;
    private @Nullable String evidence;
    private boolean isAssumed;

    Convention(String flag, @Nullable T given) {
        this.flag = flag;
        chosen = given;
    }

    /** Null until a flag or a value has settled it. */
    @Nullable
    T chosen() {
        return isAssumed ? null : chosen;
    }

    /** Takes note of a value that can be read only one way. */
    T shownBy(String value, T way) {
        assumedFor(value, way);
        isAssumed = false;
        return way;
    }

    /** Takes note of a value that is read the likelier way. It settles no other, but may be contradicted later. */
    T assumedFor(String value, T way) {
        if (chosen == null) {
            chosen = way;
            evidence = value;
            isAssumed = true;
        } else if (chosen != way) {
            String conflict = Text.quote(value) + " needs " + option(way) + ", but ";
            // Without a flag, it may be the earlier lines that are wrong.
            throw evidence == null
                    ? new Failure(conflict + option(chosen) + " is given")
                    : Failure.fatal(
                            conflict + "the earlier " + Text.quote(evidence) + " was read as with " + option(chosen));
        }
        return way;
    }

    /** For a value that can be read both ways. */
    T settle(String value, T one, Object oneResult, T other, Object otherResult) {
        if (chosen() != one && chosen() != other) {
            throw Failure.fatal(Text.quote(value) + " is ambiguous: give " + option(one) + " for " + oneResult + ", or "
                    + option(other) + " for " + otherResult);
        }
        return chosen == one ? one : other;
    }

    private String option(T way) {
        return flag + " " + way.name().toLowerCase(Locale.ROOT);
    }
}
