<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve-applications</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>varve-applications-janusgraph</artifactId>
  <name>JanusGraph on the Varve server</name>

  <dependencies>
    <dependency>
      <groupId>org.janusgraph</groupId>
      <artifactId>janusgraph-cql</artifactId>
      <version>1.1.0</version>
      <scope>test</scope>
    </dependency>
    <!-- Left alone, JanusGraph resolves a version that lacks methods which its other libraries call. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.17.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
