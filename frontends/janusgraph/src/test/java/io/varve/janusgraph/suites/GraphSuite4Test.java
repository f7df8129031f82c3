package io.varve.janusgraph.suites;

class GraphSuite4Test extends GraphSuite {}
