package io.varve.threads;

import static io.varve.threads.Registers.ABSENT;
import static io.varve.threads.Registers.change;
import static io.varve.threads.Registers.read;
import static io.varve.threads.Registers.readBoth;
import static io.varve.threads.Registers.write;
import static io.varve.threads.Registers.writeIf;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.threads.Linearizability.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The checker accepts what some order explains, and nothing else. Each call here is on a thread of its own. */
class LinearizabilityTest {
    @Test
    void aReadDuringAWriteMaySeeEitherValue() {
        assertThat(holds(call(1, 6, write(0, 7)), call(2, 3, read(0, ABSENT)), call(4, 5, read(0, 7))))
                .isTrue();
    }

    @Test
    void writesMayTakeEffectInAnotherOrderThanTheyBeganOrEnded() {
        assertThat(holds(call(1, 3, write(0, 7)), call(2, 4, write(0, 8)), call(5, 6, read(0, 7))))
                .isTrue();
    }

    @Test
    void aStaleReadIsRejected() {
        assertThat(holds(call(1, 2, write(0, 7)), call(3, 4, read(0, ABSENT)))).isFalse();
    }

    @Test
    void readsThatGoBackDuringAWriteAreRejected() {
        assertThat(holds(call(1, 6, write(0, 7)), call(2, 3, read(0, 7)), call(4, 5, read(0, ABSENT))))
                .isFalse();
    }

    @Test
    void aLostIncrementIsRejected() {
        assertThat(holds(call(1, 3, change(0, n -> n + 1, 1)), call(2, 4, change(0, n -> n + 1, 1))))
                .isFalse();
    }

    @Test
    void aConflictWithoutACauseIsRejected() {
        assertThat(holds(call(1, 2, writeIf(0, ABSENT, 0, 7, false)), call(3, 4, write(0, 8))))
                .isFalse();
    }

    @Test
    void writeSkewIsRejected() {
        assertThat(holds(call(1, 3, writeIf(0, ABSENT, 1, 7, true)), call(2, 4, writeIf(1, ABSENT, 0, 8, true))))
                .isFalse();
    }

    @Test
    void halfABatchIsRejected() {
        UnaryOperator<Registers> batch = Registers.replaceBoth(Registers.EMPTY, new Registers(7, 8), true);
        assertThat(holds(call(1, 4, batch), call(2, 3, readBoth(new Registers(7, ABSENT)))))
                .isFalse();
    }

    private record Call(Operation<Registers> operation) {}

    private static Call call(long invoked, long returned, UnaryOperator<Registers> effect) {
        return new Call(new Operation<>(invoked, returned, effect));
    }

    private static boolean holds(Call... calls) {
        return Linearizability.holds(
                Registers.EMPTY,
                Arrays.stream(calls).map(call -> List.of(call.operation)).toList());
    }
}
