package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.require;
import static io.varve.cql.internal.type.CqlType.DATE;
import static io.varve.cql.internal.type.CqlType.DURATION;
import static io.varve.cql.internal.type.CqlType.TIME;
import static io.varve.cql.internal.type.CqlType.TIMESTAMP;
import static io.varve.cql.internal.type.CqlType.TIMEUUID;

import io.varve.cql.CqlDuration;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Durations;
import io.varve.cql.internal.type.TimeUuids;
import io.varve.cql.internal.type.Times;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** The functions of timestamps, dates, times and timeuuids. */
final class TimeFunctions {
    /** By their names without underscores, since each has two spellings: toDate and to_date. */
    static final Map<String, List<Overload>> ALL = Map.of(
            "todate", conversions(DATE, Times::dateAt, TIMESTAMP, TIMEUUID),
            "totimestamp", conversions(TIMESTAMP, Bytes::of, DATE, TIMEUUID),
            "tounixtimestamp", conversions(CqlType.BIGINT, Bytes::of, TIMESTAMP, DATE, TIMEUUID),
            "mintimeuuid", conversions(TIMEUUID, TimeUuids::lowestIn, TIMESTAMP),
            "maxtimeuuid", conversions(TIMEUUID, TimeUuids::highestIn, TIMESTAMP),
            "floor", floors());

    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long MILLIS_PER_DAY = 86_400_000;

    private TimeFunctions() {}

    private static List<Overload> conversions(CqlType to, LongFunction<byte[]> ofMillis, CqlType... from) {
        return Stream.of(from)
                .map(type -> Overload.of(type, to, value -> ofMillis.apply(Times.epochMillis(type, value))))
                .toList();
    }

    private static List<Overload> floors() {
        List<Overload> floors = new ArrayList<>();
        for (CqlType from : List.of(TIMESTAMP, TIMEUUID, DATE)) {
            CqlType to = from.equals(DATE) ? DATE : TIMESTAMP;
            floors.add(new Overload(List.of(from, DURATION), to, arguments -> floor(from, to, arguments)));
            floors.add(new Overload(List.of(from, DURATION, to), to, arguments -> floor(from, to, arguments)));
        }
        floors.add(new Overload(List.of(TIME, DURATION), TIME, TimeFunctions::floorOfTime));
        return List.copyOf(floors);
    }

    /** The last time that is a whole number of steps after the start, and not after the given one. */
    private static byte[] floor(CqlType from, CqlType to, List<byte[]> arguments) {
        long time = Times.epochMillis(from, arguments.get(0));
        CqlDuration step = step(arguments);
        long start = arguments.size() > 2 ? Times.epochMillis(to, arguments.get(2)) : 0;
        require(start <= time, "floor takes no time before its start, which is 1970 unless it is given");
        require(
                to.equals(DATE) ? step.nanos() == 0 : step.nanos() % NANOS_PER_MILLI == 0,
                "the step %s is finer than a %s",
                step,
                to);
        long millis = step.days() * MILLIS_PER_DAY + step.nanos() / NANOS_PER_MILLI;
        long floor = step.months() > 0
                ? floorByMonths(time, step.months(), millis, start)
                : millis == 0 ? time : time - Long.remainderUnsigned(time - start, millis);
        return to.equals(DATE) ? Times.dateAt(floor) : Bytes.of(floor);
    }

    /** Months differ in length, so it searches for the number of steps. */
    private static long floorByMonths(long time, int months, long millis, long start) {
        OffsetDateTime first = Instant.ofEpochMilli(start).atOffset(ZoneOffset.UTC);
        LongUnaryOperator after = steps -> Math.addExact(
                first.plusMonths(steps * months).toInstant().toEpochMilli(), Math.multiplyExact(steps, millis));
        long least = 0;
        long most = Math.subtractExact(time, start) / (28 * MILLIS_PER_DAY * months + millis);
        while (least < most) {
            long middle = (least + most + 1) / 2;
            if (after.applyAsLong(middle) <= time) {
                least = middle;
            } else {
                most = middle - 1;
            }
        }
        return after.applyAsLong(least);
    }

    private static byte[] floorOfTime(List<byte[]> arguments) {
        long nanos = Bytes.toLong(arguments.get(0));
        CqlDuration step = step(arguments);
        require(
                step.months() == 0 && step.days() == 0 && step.nanos() <= MILLIS_PER_DAY * NANOS_PER_MILLI,
                "the floor of a time of day takes a step of at most 24h, unlike %s",
                step);
        return Bytes.of(step.nanos() == 0 ? nanos : nanos - nanos % step.nanos());
    }

    private static CqlDuration step(List<byte[]> arguments) {
        CqlDuration step = Durations.read(arguments.get(1));
        require(
                step.months() >= 0 && step.days() >= 0 && step.nanos() >= 0,
                "floor takes no negative step, unlike %s",
                step);
        return step;
    }
}
