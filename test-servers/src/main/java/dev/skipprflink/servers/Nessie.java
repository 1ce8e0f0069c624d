package dev.skipprflink.servers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Nessie, as an Iceberg REST catalog. Its warehouse is a new bucket of MinIO. */
public final class Nessie implements AutoCloseable {
  private final int port = ServerProcess.freePort();
  private final String bucket = Servers.newBucket();
  private final ServerProcess process;

  /** Returns at once, since it takes seconds to start. */
  public Nessie() {
    Path prefix = ServerProcess.install("nessie");
    String s3 = "nessie.catalog.service.s3.default-options.";
    Path folder = Scratch.folder("nessie");
    List<String> command = new ArrayList<>();
    command.add(prefix.resolve("bin/java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g", "-Djava.io.tmpdir=" + folder));
    Stream.of(
            "quarkus.http.host=127.0.0.1",
            "quarkus.http.port=" + port,
            "quarkus.management.host=127.0.0.1",
            "quarkus.management.port=" + ServerProcess.freePort(),
            "quarkus.otel.sdk.disabled=true",
            "nessie.catalog.default-warehouse=depot",
            "nessie.catalog.warehouses.depot.location=s3://" + bucket,
            s3 + "endpoint=" + Servers.minio(),
            s3 + "path-style-access=true",
            s3 + "region=us-east-1",
            s3 + "access-key=urn:nessie-secret:quarkus:minio",
            "minio.name=" + Servers.ACCESS_KEY,
            "minio.secret=" + Servers.SECRET_KEY)
        .forEach(property -> command.add("-D" + property));
    command.addAll(List.of("-jar", prefix.resolve("nessie-quarkus-runner.jar").toString()));
    process = new ServerProcess(folder, command, Map.of());
  }

  /** Waits until it answers. */
  public String uri() {
    String uri = "http://127.0.0.1:" + port + "/iceberg";
    process.awaitReady(uri + "/v1/config");
    return uri;
  }

  public String bucket() {
    return bucket;
  }

  @Override
  public void close() {
    process.close();
  }
}
