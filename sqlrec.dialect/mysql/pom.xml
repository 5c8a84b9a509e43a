<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sqlrec</groupId>
    <artifactId>sqlrec</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sqlrec.dialect.mysql</artifactId>
  <description>The SQL of MySQL and MariaDB</description>

  <dependencies>
    <dependency>
      <groupId>sqlrec</groupId>
      <artifactId>sqlrec.api</artifactId>
    </dependency>
    <dependency>
      <groupId>sqlrec</groupId>
      <artifactId>sqlrec.dialect.common</artifactId>
    </dependency>
  </dependencies>
</project>
