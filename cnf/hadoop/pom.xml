<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sqlrec</groupId>
    <artifactId>sqlrec</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sqlrec.lib.hadoop</artifactId>
  <description>
    Hadoop's client, for HDFS and Parquet. Its shutdown hook and threads keep its classes loaded for
    good, so it stays out of the bundles that are swapped. Its jars are nested as they come: neither
    the build nor the framework opens them until one of their classes is needed.
  </description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <version>${hadoop.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>bundle-version</id>
            <goals>
              <goal>parse-version</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>nest-libraries</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>hadoop-client-api,hadoop-client-runtime,commons-logging</includeArtifactIds>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <compress>false</compress>
            <manifestEntries>
              <Automatic-Module-Name>${project.artifactId}</Automatic-Module-Name>
              <Bundle-ManifestVersion>2</Bundle-ManifestVersion>
              <Bundle-SymbolicName>${project.artifactId}</Bundle-SymbolicName>
              <Bundle-Vendor>SQLRec</Bundle-Vendor>
              <Bundle-Version>${parsedVersion.osgiVersion}</Bundle-Version>
              <Bundle-ClassPath>.,hadoop-client-api.jar,hadoop-client-runtime.jar,commons-logging.jar</Bundle-ClassPath>
              <Export-Package>sqlrec.lib.hadoop;version=1.0.0,org.apache.hadoop.classification;org.apache.hadoop.conf;org.apache.hadoop.fs;org.apache.hadoop.hdfs;org.apache.hadoop.io;org.apache.hadoop.io.compress;org.apache.hadoop.io.compress.zlib;org.apache.hadoop.mapred;org.apache.hadoop.mapreduce;org.apache.hadoop.mapreduce.lib.input;org.apache.hadoop.mapreduce.lib.output;org.apache.hadoop.security;org.apache.hadoop.util;version=${hadoop.version}</Export-Package>
              <Import-Package>org.slf4j,org.slf4j.event,org.slf4j.helpers,org.slf4j.spi</Import-Package>
              <!-- The JDK's packages. -->
              <DynamicImport-Package>com.sun.*,javax.*,jdk.*,org.ietf.*,org.w3c.*,org.xml.*,sun.*</DynamicImport-Package>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
