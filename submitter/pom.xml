<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skipprflink</groupId>
    <artifactId>skippr-flink-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>skippr-flink-submitter</artifactId>
  <description>The skipprd command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-config</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-job</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-connector-file</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-connector-iceberg</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-sql-gateway</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipprflink</groupId>
      <artifactId>skippr-flink-conf</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
