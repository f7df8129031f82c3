<?xml version="1.0" encoding="UTF-8"?>
<!-- The command line as one archive, which needs only a JRE. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>bin</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>varve-${project.version}</baseDirectory>
  <files>
    <file>
      <source>../../bin/varve</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/varve.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>docs/*</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
