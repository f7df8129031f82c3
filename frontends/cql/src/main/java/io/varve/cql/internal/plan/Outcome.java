package io.varve.cql.internal.plan;

import io.varve.cql.SchemaChange;
import io.varve.cql.internal.expr.Spec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a plan gives: a page of rows, a change of schema, a keyspace to use, or nothing.
 *
 * @param rows of serialized values
 * @param later what follows the paging state, at the same moment. Whoever gets the first page must close it
 */
@SuppressWarnings("ArrayRecordComponent") // Outcomes are never compared.
public record Outcome(
        List<Spec> columns,
        List<byte[][]> rows,
        byte @Nullable [] pagingState,
        @Nullable LaterPages later,
        @Nullable SchemaChange change,
        @Nullable String keyspace,
        List<String> warnings) {
    public static final Outcome DONE = of(List.of(), List.of(), null);

    public Outcome(
            List<Spec> columns,
            List<byte[][]> rows,
            byte @Nullable [] pagingState,
            @Nullable LaterPages later,
            @Nullable SchemaChange change,
            @Nullable String keyspace) {
        this(columns, rows, pagingState, later, change, keyspace, List.of());
    }

    public Outcome withWarnings(List<String> texts) {
        return new Outcome(columns, rows, pagingState, later, change, keyspace, List.copyOf(texts));
    }

    public static Outcome of(List<Spec> columns, List<byte[][]> rows, byte @Nullable [] pagingState) {
        return new Outcome(columns, rows, pagingState, null, null, null);
    }

    public static Outcome of(SchemaChange change) {
        return new Outcome(List.of(), List.of(), null, null, change, null);
    }

    public static Outcome ofKeyspace(String keyspace) {
        return new Outcome(List.of(), List.of(), null, null, null, keyspace);
    }
}
