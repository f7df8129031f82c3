<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a module of the main build, which is spared a hundred jars. bin/bench builds it when Cassandra is named. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>varve-bench-cassandra</artifactId>
  <description>Cassandra's storage engine as a peer in the comparison</description>

  <dependencyManagement>
    <!-- Cassandra's own versions, where the parent has Varve's. -->
    <dependencies>
      <dependency>
        <groupId>at.yawk.lz4</groupId>
        <artifactId>lz4-java</artifactId>
        <version>1.10.1</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>5.0.9</version>
      <exclusions>
        <!-- For nodetool only, and its dependencies have broken POMs. -->
        <exclusion>
          <groupId>org.gridkit.jvmtool</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Store is read from its source, so that nothing has to be installed first. -->
          <compileSourceRoots>
            <root>${project.basedir}/src/main/java</root>
            <root>${project.basedir}/../src/main/java</root>
          </compileSourceRoots>
          <includes>
            <include>io/varve/bench/cassandra/*.java</include>
          </includes>
          <implicit>none</implicit>
          <compilerArgs combine.children="append">
            <arg>-Xlint:-classfile,-path</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
