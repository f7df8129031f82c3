<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>varve-compaction</artifactId>
  <name>Varve compaction</name>
  <description>The size-tiered choice, the purge rule and the merge job</description>

  <properties>
    <varve.uses>io.varve:varve-core,io.varve:varve-sstable</varve.uses>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-sstable</artifactId>
    </dependency>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
