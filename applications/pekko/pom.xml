<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve-applications</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>varve-applications-pekko</artifactId>
  <name>Pekko Persistence on the Varve server</name>

  <dependencies>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-persistence-cassandra_2.13</artifactId>
      <version>1.1.0</version>
      <scope>test</scope>
    </dependency>
    <!-- Pekko insists on one version for all its modules, and this is the one that the plugin brings. -->
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-persistence-tck_2.13</artifactId>
      <version>1.1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
