package io.varve.janusgraph.suites;

class GraphSuite2Test extends GraphSuite {}
