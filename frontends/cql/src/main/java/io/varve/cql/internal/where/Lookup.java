package io.varve.cql.internal.where;

import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.storage.IndexStorage;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.Postings;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.type.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one index is asked: one term, or one or two bounds. */
record Lookup(Index index, List<Restriction> restrictions) {
    /** What all these indexes are asked. Where two answer one restriction, a storage-attached one does. */
    static List<Lookup> all(List<Restriction> restrictions, List<Index> indexes) {
        List<Lookup> lookups = new ArrayList<>();
        Map<Index, List<Restriction>> bounds = new LinkedHashMap<>();
        for (Restriction restriction : restrictions) {
            indexes.stream()
                    .filter(restriction::isAnsweredBy)
                    .min(Comparator.comparing(index -> index.sai() == null))
                    .ifPresent(index -> {
                        if (restriction.operator().isBound()) {
                            bounds.computeIfAbsent(index, unused -> new ArrayList<>())
                                    .add(restriction);
                        } else {
                            lookups.add(new Lookup(index, List.of(restriction)));
                        }
                    });
        }
        bounds.forEach((index, ends) -> lookups.add(new Lookup(index, ends)));
        return lookups;
    }

    Postings postings(IndexStorage storage, Scope scope, Meter meter) {
        byte[] from = null;
        byte[] to = null;
        for (Restriction restriction : restrictions) {
            Value key = restriction.key();
            Operator operator = restriction.operator();
            byte[] term = storage.term(
                    key == null ? null : key.getGiven(scope, "a map's key"),
                    restriction.operands().apply(scope).get(0)[0]);
            if (!operator.isBound()) {
                return Postings.ofTerm(storage, term, meter);
            } else if (operator.isLowerBound()) {
                from = operator == Operator.AT_LEAST ? term : Bytes.successor(term);
            } else {
                to = operator == Operator.LESS ? term : Bytes.successor(term);
            }
        }
        return Postings.ofRange(storage, from, to, meter);
    }
}
