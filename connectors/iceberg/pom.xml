<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skipprflink</groupId>
    <artifactId>skippr-flink-connectors</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>skippr-flink-connector-iceberg</artifactId>
  <description>The Iceberg sinks.</description>

  <dependencies>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-connector-aws</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-flink-runtime-2.1</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-test-servers</artifactId>
    </dependency>
  </dependencies>
</project>
