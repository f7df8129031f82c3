package io.varve.bench.store;

import static java.util.Objects.requireNonNull;

import io.varve.cql.Cql;
import io.varve.cql.Prepared;
import io.varve.cql.Row;
import io.varve.cql.Session;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Varve through prepared CQL, with Java values in and out. */
final class VarveCqlStore implements Store {
    private final Cql cql;
    private final Session session;

    VarveCqlStore(Path directory) {
        cql = Cql.open(directory, VarveStore.OPTIONS);
        session = cql.session();
        session.execute(
                "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        session.execute("CREATE TABLE bench.cells (k blob, c bigint, v blob, PRIMARY KEY (k, c))");
    }

    @Override
    public Client client() {
        return new CqlClient() {
            private final Prepared insert = session.prepare(INSERT);
            private final Prepared get = session.prepare(GET);
            private final Prepared slice = session.prepare(SLICE);

            @Override
            public void put(byte[] row, long column, byte[] value) {
                insert.execute(row, column, value);
            }

            @Override
            public byte @Nullable [] get(byte[] row, long column) {
                return get.execute(row, column)
                        .first()
                        .map(found -> found.get("v", byte[].class))
                        .orElse(null);
            }

            @Override
            public void readSlice(byte[] row, long firstColumn, long lastColumn, Visitor visitor) {
                for (Row found : slice.execute(row, firstColumn, lastColumn)) {
                    visitor.visit(
                            row,
                            requireNonNull(found.get("c", Long.class)),
                            requireNonNull(found.get("v", byte[].class)));
                }
            }
        };
    }

    @Override
    public void settle() {
        session.execute("FLUSH bench.cells");
        cql.store().awaitCompactions();
    }

    @Override
    public Backlog backlog() {
        return VarveStore.backlog(cql.store().metrics());
    }

    @Override
    public void close() {
        cql.close();
    }
}
