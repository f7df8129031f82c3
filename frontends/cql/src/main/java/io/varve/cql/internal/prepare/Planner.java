package io.varve.cql.internal.prepare;

import static io.varve.cql.internal.Refusals.require;

import io.varve.ColumnFamily;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.define.DefinitionPlan;
import io.varve.cql.internal.define.Sweeps;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.plan.Context;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.plan.Plan;
import io.varve.cql.internal.read.DescribePlan;
import io.varve.cql.internal.read.SelectPlan;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Parser;
import io.varve.cql.internal.syntax.QualifiedName;
import io.varve.cql.internal.syntax.Statement;
import io.varve.cql.internal.write.WritePlan;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the plan of one statement, and makes it anew when the schema has changed. Thread-safe. */
public final class Planner {
    /** A plan, with what it was made against. */
    public record Planned(Context context, Plan plan) {
        public List<Spec> markers() {
            return List.of(context.markers());
        }
    }

    private final Database database;
    private final @Nullable String keyspace;
    private final String text;
    private final Parser.Parsed parsed;
    private volatile Planned planned;

    public Planner(Database database, @Nullable String keyspace, String text) {
        this.database = database;
        this.keyspace = keyspace;
        this.text = text;
        parsed = Parser.parse(text);
        planned = plan();
    }

    public String text() {
        return text;
    }

    public Planned current() {
        Planned last = planned;
        if (!last.context.isCurrent()) {
            last = plan();
            planned = last;
        }
        return last;
    }

    /** What is refused may name a family that Java code has made since the schema was loaded. */
    private Planned plan() {
        Schema schema = database.catalog().current();
        try {
            return plan(schema);
        } catch (InvalidQueryException e) {
            database.catalog().refresh();
            if (database.catalog().current() == schema) {
                throw e;
            }
            return plan(database.catalog().current());
        }
    }

    private Planned plan(Schema schema) {
        var context = new Context(database, schema, keyspace, new Spec[parsed.markers()]);
        Statement statement = parsed.statement();
        Plan plan;
        if (statement instanceof Statement.Select select) {
            var reading = new SelectPlan(context, select, text);
            plan = reading;
            for (Derived derived : reading.derived()) {
                plan = new DerivedSelect(context, plan, derived);
            }
        } else if (statement instanceof Statement.Write write) {
            plan = new WritePlan(context, write);
        } else if (statement instanceof Statement.Writes batch) {
            plan = new WritePlan(context, batch);
        } else if (statement instanceof Statement.Describe describe) {
            plan = new DescribePlan(context, describe);
        } else if (statement instanceof Statement.Upkeep upkeep) {
            plan = upkeep(context, upkeep);
        } else if (statement instanceof Statement.Use use) {
            Outcome outcome = Outcome.ofKeyspace(schema.keyspace(use.keyspace()).name());
            plan = call -> outcome;
        } else {
            require(parsed.markers() == 0, "a change of schema takes no bind markers");
            plan = new DefinitionPlan(database, keyspace, (Definition) statement);
        }
        return new Planned(context, plan);
    }

    private static Plan upkeep(Context context, Statement.Upkeep upkeep) {
        QualifiedName name = upkeep.table();
        KeyspaceSchema keyspace = (name == null ? context.currentKeyspace() : context.keyspaceOf(name)).writable();
        Collection<ColumnFamily<?, ?, ?>> families =
                name == null ? keyspace.families().values() : keyspace.familiesOf(keyspace.table(name.name()));
        return call -> {
            if (upkeep.compact()) {
                families.forEach(family -> new Sweeps(context.database()).finish(keyspace.name(), family.name()));
            }
            families.forEach(upkeep.compact() ? ColumnFamily::compact : ColumnFamily::flush);
            return Outcome.DONE;
        };
    }
}
