<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>varve-janusgraph</artifactId>
  <name>Varve for JanusGraph</name>
  <description>Varve as JanusGraph's storage backend</description>

  <properties>
    <varve.uses>io.varve:varve-engine</varve.uses>
    <janusgraph.version>1.1.0</janusgraph.version>
    <!-- There is no module descriptor to hide these from Javadoc. -->
    <varve.undocumented>*.internal,*.internal.*</varve.undocumented>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.janusgraph</groupId>
      <artifactId>janusgraph-core</artifactId>
      <version>${janusgraph.version}</version>
    </dependency>
    <dependency>
      <!-- Left alone, JanusGraph resolves a version that lacks methods which its other libraries call. -->
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.17.0</version>
    </dependency>
    <dependency>
      <groupId>org.janusgraph</groupId>
      <artifactId>janusgraph-backend-testutils</artifactId>
      <version>${janusgraph.version}</version>
      <scope>test</scope>
      <!-- What the three suites do not use. Cucumber's version ranges would also query snapshot repositories. -->
      <exclusions>
        <exclusion>
          <groupId>org.apache.tinkerpop</groupId>
          <artifactId>gremlin-server</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.cucumber</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.junit.vintage</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- JanusGraph's jars name annotations and jars that they do not bring. -->
            <arg>-Xlint:-classfile,-path</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Gryo, in one of JanusGraph's tests, needs the package opened. The tests are too short to repay C2. -->
          <argLine>@{argLine} --add-opens java.base/java.util.concurrent.atomic=ALL-UNNAMED -XX:TieredStopAtLevel=1 -Xmx1g</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.varve.janusgraph</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- JanusGraph's suites mostly sleep, so they run side by side. -->
      <id>slow</id>
      <activation>
        <property>
          <name>groups</name>
          <value>slow</value>
        </property>
      </activation>
      <properties>
        <forkCount>4</forkCount>
      </properties>
    </profile>
  </profiles>
</project>
