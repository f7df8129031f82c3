package io.varve.cql.internal.expr;

import io.varve.cql.internal.type.CqlType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function for arguments of given types. Its body is never given a null. */
record Overload(List<CqlType> from, CqlType to, Function<List<byte[]>, byte @Nullable []> body) {
    static Overload of(CqlType from, CqlType to, Function<byte[], byte @Nullable []> body) {
        return new Overload(List.of(from), to, arguments -> body.apply(arguments.get(0)));
    }
}
