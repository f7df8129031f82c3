package io.varve.janusgraph.suites;

class GraphSuite1Test extends GraphSuite {}
