package io.varve.janusgraph.suites;

class GraphSuite3Test extends GraphSuite {}
