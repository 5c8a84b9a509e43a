<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sqlrec</groupId>
    <artifactId>sqlrec</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sqlrec.catalog.database</artifactId>
  <description>The catalog in an H2 file or in PostgreSQL, through MyBatis</description>

  <dependencies>
    <dependency>
      <groupId>sqlrec</groupId>
      <artifactId>sqlrec.api</artifactId>
    </dependency>
    <dependency>
      <groupId>sqlrec</groupId>
      <artifactId>sqlrec.codec</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>${h2.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mybatis</groupId>
      <artifactId>mybatis</artifactId>
      <version>3.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>${postgresql.version}</version>
    </dependency>
    <!-- The compiler reads it in PostgreSQL's signatures. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>sqlrec</groupId>
      <artifactId>sqlrec.testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
