package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.schema.Column.Role;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Definition.PrimaryKey;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Relation;
import io.varve.cql.internal.syntax.Statement.Ordering;
import io.varve.cql.internal.syntax.Statement.Selector;
import io.varve.cql.internal.type.Sortable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a view of a CREATE MATERIALIZED VIEW statement. */
public final class Views {
    private final Table base;
    private final List<String> keyNamesThen;

    /**
     * @param keyNamesThen what the columns of the base's primary key were called when the statement was stored; empty
     * if it is new
     */
    public Views(Table base, List<String> keyNamesThen) {
        this.base = base;
        this.keyNamesThen = keyNamesThen;
    }

    /** The unbuilt view of a new statement, which must follow every rule. */
    public View define(Definition.CreateView statement) {
        require(base.form() != Table.Form.VIEW, "%s is a view, and cannot have one", base);
        require(!base.hasCounters(), "%s has counters, and cannot have a view", base);
        require(!base.isCompact() && !statement.with().compact(), "views and COMPACT STORAGE do not go together");
        View view = of(statement, false, TableOptions.NONE);
        for (Column column : view.table().columns()) {
            require(!base.column(column.name()).isStatic(), "a view cannot select the static column %s", column);
        }
        int ordered = statement.with().order().size();
        require(
                ordered == 0 || ordered == view.table().clustering().size(),
                "a view's CLUSTERING ORDER BY must name all its clustering columns");
        Table table = view.table()
                .with(checkOptions(TableOptions.NONE.with(statement.with().options())));
        checkKey(Tables.check(table), view.where());
        return view.with(table);
    }

    /** The view of a stored statement. */
    View load(Definition.CreateView statement, boolean built) {
        return of(statement, built, TableOptions.load(statement.with().options()));
    }

    private View of(Definition.CreateView statement, boolean built, TableOptions options) {
        Map<String, Column> selected = new LinkedHashMap<>();
        List<Selector> selectors = statement.select().selectors();
        // A static column that the base gains later stays out of the view.
        List<Column> all = base.columns().stream()
                .filter(column -> keyNamesThen.isEmpty() || !column.isStatic())
                .toList();
        for (Column column : selectors.isEmpty()
                ? all
                : selectors.stream().map(this::selected).toList()) {
            selected.put(column.name(), new Column(column.name(), column.type(), Role.REGULAR, column.descending()));
        }
        var key = new PrimaryKey(
                rename(statement.key().partition()), rename(statement.key().clustering()));
        List<Ordering> order = statement.with().order().stream()
                .map(each -> new Ordering(rename(each.column()), each.descending()))
                .toList();
        var table = new Table(
                base.keyspace(),
                statement.name().name(),
                Table.Form.VIEW,
                Tables.keyed(selected, key, order),
                base.slots(),
                options);
        List<Relation> where = statement.select().where().stream()
                .map(each -> new Relation(rename(each.subject()), each.operator(), each.operand()))
                .toList();
        return new View(table, base, selectors.isEmpty(), where, built);
    }

    static TableOptions checkOptions(TableOptions options) {
        require(
                options.defaultTtlSeconds() == 0,
                "a view's rows expire with its table's, so it can have no default_time_to_live");
        return options;
    }

    /** Each row of the view must come from one row of the base, and stay in it until that row is written or expires. */
    private void checkKey(Table view, List<Relation> where) {
        List<String> key = view.primaryKey().stream().map(Column::name).toList();
        for (Column column : base.primaryKey()) {
            require(
                    key.contains(column.name()),
                    "a view's PRIMARY KEY must have all the columns of its table's, and lacks %s",
                    column);
            require(
                    !Sortable.losesSpelling(column.type())
                            || view.column(column.name()).role() == column.role(),
                    "2.5 and 2.50 are two partition keys but one clustering value, so a view cannot move the decimals of %s from the one to the other",
                    column);
        }
        require(
                key.size() <= base.primaryKey().size() + 1,
                "a view's PRIMARY KEY may add only one column to its table's");
        Set<String> restricted = new HashSet<>();
        for (Relation relation : where) {
            require(!(relation.subject() instanceof Expr.Call), "a view cannot be restricted by token");
            for (String name : relation.columnNames()) {
                require(
                        base.column(name).isKey() || relation.operator() == Relation.Operator.IS_NOT,
                        "%s is outside the table's PRIMARY KEY, so a view can ask only that it IS NOT NULL",
                        name);
                restricted.add(name);
            }
        }
        for (Column column : view.primaryKey()) {
            require(
                    restricted.contains(column.name()),
                    "%s is in the view's PRIMARY KEY, so add %1$s IS NOT NULL to its WHERE",
                    column);
        }
    }

    private Column selected(Selector selector) {
        if (selector.alias() != null || !(selector.value() instanceof Expr.ColumnName column)) {
            throw invalid("a view selects only plain columns, without aliases, unlike %s", selector.value());
        }
        return base.column(rename(column.name()));
    }

    private Expr rename(Expr subject) {
        if (subject instanceof Expr.Group group) {
            return new Expr.Group(
                    group.shape(), group.items().stream().map(this::rename).toList());
        }
        return subject instanceof Expr.ColumnName column ? new Expr.ColumnName(rename(column.name())) : subject;
    }

    private List<String> rename(List<String> names) {
        return names.stream().map(this::rename).toList();
    }

    private String rename(String name) {
        int position = keyNamesThen.indexOf(name);
        return position < 0 ? name : base.primaryKey().get(position).name();
    }
}
