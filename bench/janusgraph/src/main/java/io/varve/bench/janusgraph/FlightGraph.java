package io.varve.bench.janusgraph;

import static org.apache.tinkerpop.gremlin.process.traversal.P.between;

import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.janusgraph.Flights.Flight;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tinkerpop.gremlin.process.traversal.Order;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversal;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.EdgeLabel;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphTransaction;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.JanusGraphManagement;

/** Airports as vertices, indexed by code, and flights as edges, indexed by departure. */
final class FlightGraph {
    private final JanusGraph graph;
    private final GraphTraversalSource g;

    FlightGraph(JanusGraph graph) {
        this.graph = graph;
        g = graph.traversal();
    }

    void createSchema() {
        JanusGraphManagement schema = graph.openManagement();
        PropertyKey code = schema.makePropertyKey("code").dataType(String.class).make();
        PropertyKey departure =
                schema.makePropertyKey("departure").dataType(Integer.class).make();
        PropertyKey delay =
                schema.makePropertyKey("delay").dataType(Integer.class).make();
        PropertyKey distance =
                schema.makePropertyKey("distance").dataType(Integer.class).make();
        EdgeLabel flight =
                schema.makeEdgeLabel("flight").signature(delay, distance).make();
        schema.buildIndex("byCode", Vertex.class).addKey(code).buildCompositeIndex();
        schema.buildEdgeIndex(flight, "byDeparture", Direction.OUT, Order.asc, departure);
        schema.commit();
    }

    void load(Flights flights, int flightsPerCommit) {
        Map<String, Object> ids = new HashMap<>();
        flights.airports()
                .forEach(code -> ids.put(code, graph.addVertex("code", code).id()));
        graph.tx().commit();
        List<Flight> all = flights.all();
        for (int from = 0; from < all.size(); from += flightsPerCommit) {
            JanusGraphTransaction tx = graph.newTransaction();
            Map<String, Vertex> airports = new HashMap<>();
            Function<String, Vertex> fetch = code -> tx.getVertex(ids.get(code));
            for (Flight flight : all.subList(from, Math.min(all.size(), from + flightsPerCommit))) {
                airports.computeIfAbsent(flight.origin(), fetch)
                        .addEdge(
                                "flight",
                                airports.computeIfAbsent(flight.destination(), fetch),
                                "departure",
                                flight.departure(),
                                "delay",
                                flight.delay(),
                                "distance",
                                flight.distance());
            }
            tx.commit();
        }
    }

    /** The miles of all second legs, each counted once for every first leg that leads to it. */
    long secondLegMiles(Trips trips) {
        return finish(secondLegs(trips).values("distance").sum());
    }

    long count(Trips trips) {
        return finish(secondLegs(trips).count());
    }

    /** Reads every flight back, with all its fields. */
    void verify(Flights flights) {
        for (String airport : flights.airports()) {
            Stream<Flight> found = g.V().has("code", airport)
                    .outE("flight")
                    .toStream()
                    .map(edge -> new Flight(
                            edge.<Integer>value("departure"),
                            edge.<Integer>value("delay"),
                            edge.<Integer>value("distance"),
                            airport,
                            edge.inVertex().value("code")));
            if (!tally(found).equals(tally(flights.leaving(airport).stream()))) {
                throw new WrongAnswerException("the flights from " + airport + " are not those that were loaded");
            }
            graph.tx().rollback();
        }
    }

    private GraphTraversal<Vertex, Edge> secondLegs(Trips trips) {
        return g.V().has("code", trips.airport())
                .outE("flight")
                .has("departure", between(trips.start(), trips.change()))
                .inV()
                .outE("flight")
                .has("departure", between(trips.change(), trips.end()));
    }

    private long finish(GraphTraversal<Vertex, ? extends Number> total) {
        long answer = total.hasNext() ? total.next().longValue() : 0;
        graph.tx().rollback(); // Or the transaction's cache would answer the next one.
        return answer;
    }

    private static Map<Flight, Long> tally(Stream<Flight> flights) {
        return flights.collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }
}
