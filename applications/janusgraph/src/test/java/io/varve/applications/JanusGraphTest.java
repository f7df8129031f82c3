package io.varve.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.junit.VarveExtension;
import io.varve.server.Server;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.SchemaViolationException;
import org.janusgraph.core.schema.ConsistencyModifier;
import org.janusgraph.core.schema.JanusGraphIndex;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** JanusGraph's own CQL backend, which knows only the server's address. */
@Tag("slow")
@ExtendWith(VarveExtension.class)
class JanusGraphTest {
    private static final int PEOPLE = 300;

    @Test
    void aGraphCreatesItsTablesAndOutlivesItsClient(Server server) {
        try (JanusGraph graph = open(server)) {
            defineUniqueNames(graph);
            Vertex first = graph.addVertex("name", "p0");
            for (int i = 1; i < PEOPLE; i++) {
                first.addEdge("knows", graph.addVertex("name", "p" + i), "since", i);
            }
            graph.tx().commit();
        }
        try (JanusGraph graph = open(server)) {
            GraphTraversalSource g = graph.traversal();
            assertThat(g.V().count().next()).isEqualTo(PEOPLE);
            assertThat(g.V().has("name", "p0")
                            .outE("knows")
                            .has("since", 7)
                            .inV()
                            .values("name")
                            .toList())
                    .containsExactly("p7");

            g.V().has("name", "p7").drop().iterate();
            graph.tx().commit();
            assertThat(g.V().has("name", "p0").out("knows").count().next()).isEqualTo(PEOPLE - 2);
            assertThatThrownBy(() -> graph.addVertex("name", "p8")).isInstanceOf(SchemaViolationException.class);
            graph.tx().rollback();
        }
    }

    private static void defineUniqueNames(JanusGraph graph) {
        JanusGraphManagement schema = graph.openManagement();
        PropertyKey name = schema.makePropertyKey("name").dataType(String.class).make();
        JanusGraphIndex byName =
                schema.buildIndex("byName", Vertex.class).addKey(name).unique().buildCompositeIndex();
        schema.setConsistency(byName, ConsistencyModifier.LOCK);
        schema.commit();
    }

    /** With a replication factor of 3, its QUORUM is what it would be on a cluster. */
    private static JanusGraph open(Server server) {
        return JanusGraphFactory.build()
                .set("storage.backend", "cql")
                .set("storage.hostname", server.address().getAddress().getHostAddress())
                .set("storage.port", server.address().getPort())
                .set("storage.cql.local-datacenter", Server.DATACENTER)
                .set("storage.cql.replication-factor", 3)
                .open();
    }
}
