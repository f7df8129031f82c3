package io.varve.cql.internal.plan;

import static io.varve.cql.internal.Refusals.invalid;

import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Source;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.QualifiedName;
import io.varve.cql.internal.syntax.Relation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement is planned against.
 *
 * @param keyspace for names that have none
 * @param markers gets the name and type of each bind marker
 */
@SuppressWarnings("ArrayRecordComponent") // Contexts are never compared.
public record Context(
        Database database, Schema schema, @Nullable String keyspace, Spec[] markers) {
    public KeyspaceSchema keyspaceOf(QualifiedName name) {
        return schema.keyspace(Schema.keyspaceOf(name, keyspace));
    }

    public KeyspaceSchema currentKeyspace() {
        if (keyspace == null) {
            throw invalid("no keyspace is chosen; run USE first");
        }
        return schema.keyspace(keyspace);
    }

    public Compiler compiler(KeyspaceSchema owner, Table table, Source source) {
        return new Compiler(owner.types(), table, source::token, markers);
    }

    public Scope scope(byte[][] values) {
        return new Scope(database.db(), database.uuidTimes(), values);
    }

    public boolean isCurrent() {
        return database.catalog().current() == schema;
    }

    /** The markers among the operands of the partition key's columns, if all are markers. */
    public static List<Integer> keyMarkers(Table table, List<Relation> relations) {
        List<Integer> indexes = table.partitionKey().stream()
                .flatMap(column -> relations.stream()
                        .filter(each -> each.subject().equals(new Expr.ColumnName(column.name())))
                        .flatMap(Context::keyMarker)
                        .limit(1))
                .toList();
        return indexes.size() == table.partitionKey().size() ? indexes : List.of();
    }

    /** The one marker that gives its subject a value, if there is one. */
    private static Stream<Integer> keyMarker(Relation relation) {
        Expr value = null;
        if (relation.operator() == Relation.Operator.EQUAL) {
            value = relation.operand();
        } else if (relation.operator() == Relation.Operator.IN
                && relation.operand() instanceof Expr.Group list
                && list.items().size() == 1) {
            value = list.items().get(0);
        }
        Expr bare = value instanceof Expr.Hint hint ? hint.value() : value;
        return bare instanceof Expr.Marker marker ? Stream.of(marker.index()) : Stream.empty();
    }
}
