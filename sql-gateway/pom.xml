<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skipprflink</groupId>
    <artifactId>skippr-flink-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>skippr-flink-sql-gateway</artifactId>
  <description>The Flink catalog in which a table is its Iceberg snapshot plus the log after it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-job</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-connector-iceberg</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-api-java-bridge</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-planner_2.12</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-sql-gateway</artifactId>
    </dependency>
    <dependency>
      <!-- The gateway sends rows with it. -->
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-json</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>flight-sql</artifactId>
    </dependency>
    <dependency>
      <!-- Netty's TLS handler needs it, and Flight's own dependencies leave it out. -->
      <groupId>io.netty</groupId>
      <artifactId>netty-transport-native-unix-common</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <!-- The planner's classes carry its annotations, and javac warns if it cannot find them. -->
      <groupId>org.apiguardian</groupId>
      <artifactId>apiguardian-api</artifactId>
      <version>1.1.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-conf</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
