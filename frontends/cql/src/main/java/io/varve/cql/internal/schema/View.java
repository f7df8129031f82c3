package io.varve.cql.internal.schema;

import static java.util.stream.Collectors.joining;

import io.varve.cql.internal.syntax.Relation;
import java.util.List;

/**
 * A materialized view. Its columns outside the key have the slots that they have in its base.
 *
 * @param selectsAll whether it gains the columns that its base gains
 */
public record View(Table table, Table base, boolean selectsAll, List<Relation> where, boolean built)
        implements Derived {
    @Override
    public String name() {
        return table.name();
    }

    @Override
    public String familyName() {
        return table.name();
    }

    public View with(Table altered) {
        return new View(altered, base, selectsAll, where, built);
    }

    public String whereClause() {
        return where.stream().map(Relation::toString).collect(joining(" AND "));
    }
}
