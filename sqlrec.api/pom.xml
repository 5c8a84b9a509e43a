<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sqlrec</groupId>
    <artifactId>sqlrec</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>sqlrec.api</artifactId>

  <dependencies>
    <!-- The jar holds its own copy, and so needs only the JDK. -->
    <dependency>
      <groupId>sqlrec</groupId>
      <artifactId>sqlrec.portable</artifactId>
    </dependency>
  </dependencies>
</project>
