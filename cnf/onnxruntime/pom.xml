<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sqlrec</groupId>
    <artifactId>sqlrec.lib</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>sqlrec.lib.onnxruntime</artifactId>
  <description>ONNX Runtime, whose native library stays loaded once it is used</description>

  <properties>
    <library>onnxruntime</library>
  </properties>

  <dependencies>
    <!-- The version in model-servers-cpp/libraries.txt, so that both run a model alike. -->
    <dependency>
      <groupId>com.microsoft.onnxruntime</groupId>
      <artifactId>onnxruntime</artifactId>
      <version>1.24.2</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>unpack-libraries</id>
            <configuration>
              <excludes>META-INF/**,**/*.dSYM/**</excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <compress>true</compress>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
