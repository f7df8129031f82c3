package io.varve.cli.internal.family;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Tuple;
import io.varve.Type;
import io.varve.cli.internal.text.Failure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** When row keys of different types name one row: text is the same as its UTF-8 bytes, and an int as a long. */
final class SameKey {
    private SameKey() {}

    /** The key as a value of this type's class, if there is one. */
    static Optional<?> in(Type<?> type, Object key) {
        Optional<Long> whole =
                as(Long.class, key).or(() -> as(Integer.class, key).map(Integer::longValue));
        return switch (type.name()) {
            case "utf8", "ascii" ->
                as(String.class, key).or(() -> as(byte[].class, key).flatMap(Values::text));
            case "bytes" -> as(byte[].class, key).or(() -> as(String.class, key).map(text -> text.getBytes(UTF_8)));
            case "long" -> whole;
            case "int" -> whole.filter(number -> number == number.intValue()).map(Long::intValue);
            case "boolean" -> as(Boolean.class, key);
            case "double" -> as(Double.class, key);
            case "instant" -> as(Instant.class, key);
            case "uuid", "time_uuid", "lexical_uuid" -> as(UUID.class, key);
            case "tuple" -> as(Tuple.class, key).flatMap(tuple -> in(type.parts(), tuple));
            default -> throw new Failure("row keys of the type " + type + " cannot be exported");
        };
    }

    private static Optional<Tuple> in(List<Type<?>> types, Tuple key) {
        if (key.size() != types.size()) {
            return Optional.empty();
        }
        Object[] parts = IntStream.range(0, key.size())
                .mapToObj(i -> in(types.get(i), key.get(i)))
                .flatMap(Optional::stream)
                .toArray();
        return parts.length == key.size() ? Optional.of(Tuple.of(parts)) : Optional.empty();
    }

    private static <T> Optional<T> as(Class<T> type, Object key) {
        return Optional.of(key).filter(type::isInstance).map(type::cast);
    }
}
