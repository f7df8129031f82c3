package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions of one collection, of whatever type. */
final class CollectionFunctions {
    static final Set<String> NAMES = Set.of(
            "map_keys",
            "map_values",
            "collection_count",
            "collection_min",
            "collection_max",
            "collection_sum",
            "collection_avg");

    private CollectionFunctions() {}

    static Overload of(String name, CqlType type) {
        require(type.isCollection(), "%s takes a collection, not a %s", name, type);
        if (name.equals("collection_count")) {
            return Overload.of(type, CqlType.INT, value -> Arrays.copyOf(value, Integer.BYTES));
        }
        boolean takesMap = name.startsWith("map");
        require(
                takesMap == (type.kind() == Kind.MAP),
                "%s takes a %s, not a %s",
                name,
                takesMap ? "map" : "set or list",
                type);
        return takesMap
                ? halfOfMap(type, name.equals("map_keys"))
                : aggregate(name.substring(name.indexOf('_') + 1), type);
    }

    private static Overload halfOfMap(CqlType map, boolean keys) {
        CqlType half = keys ? CqlType.of(Kind.SET, map.keyType()) : CqlType.of(Kind.LIST, map.elementType());
        return Overload.of(map, half, value -> {
            List<byte @Nullable []> items = Items.split(map, value);
            List<byte @Nullable []> kept = new ArrayList<>();
            for (int i = keys ? 0 : 1; i < items.size(); i += 2) {
                kept.add(items.get(i));
            }
            return Items.join(half, kept);
        });
    }

    private static Overload aggregate(String function, CqlType collection) {
        Aggregate aggregate = Aggregate.of(function, new Typed(collection.elementType(), scope -> null));
        return Overload.of(collection, aggregate.type(), value -> {
            Aggregate.Accumulator accumulator = aggregate.starter().get();
            // The list that ttl() gives has nulls.
            Items.split(collection, value).stream().filter(Objects::nonNull).forEach(accumulator::add);
            return accumulator.result();
        });
    }
}
