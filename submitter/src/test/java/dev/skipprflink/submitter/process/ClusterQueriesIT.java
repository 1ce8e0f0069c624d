package dev.skipprflink.submitter.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.servers.FlinkCluster;
import dev.skipprflink.servers.ServerProcess;
import dev.skipprflink.servers.Servers;
import dev.skipprflink.submitter.cli.Console;
import dev.skipprflink.submitter.cli.Outcome;
import dev.skipprflink.submitter.cluster.JobJar;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.table.gateway.SqlGateway;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries on a stock session cluster, over a table on S3 and a log in a shared folder. */
class ClusterQueriesIT {
  private static FlinkCluster cluster;
  private static SplitParcels parcels;
  private static Map<String, String> variables;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    cluster = FlinkCluster.shared();
    variables = Servers.variables();
    variables.put("AWS_ENDPOINT_URL_DYNAMODB", Servers.dynalite());
    String sink =
        "SkipprLake: {warehouse: 's3://%1$s', catalog_table: %1$s}".formatted(Servers.newBucket());
    parcels = new SplitParcels(folder, sink, variables);
    parcels.log(10, 20);
  }

  @Test
  void aScriptGetsItsRowsAndTheFirstFailure() throws IOException {
    String manual = SplitParcels.example("cluster.md", "## Queries", "console").split("\"", -1)[1];
    // 8 MB, which is more than the sink holds, or can leave in the job's result.
    String large = "SELECT id, repeat('x', 400000) FROM parcels WHERE id < 20 ORDER BY id";
    String failing = "SELECT CAST(depot AS INT) FROM parcels";
    Console console = new Console(parcels.folder).export(variables);
    console.piping(
        String.join(";", manual.replace(" GROUP", " WHERE id < 20 GROUP"), large, failing)
            .getBytes(UTF_8));

    Outcome outcome = console.run("query --format csv --shared-paths --cluster " + cluster.url());

    List<String> lines = outcome.out().lines().toList();
    assertThat(outcome.err().lines())
        .singleElement()
        .asString()
        .startsWith("query failed: Cannot convert a value: ");
    assertThat(lines).startsWith("depot,n", "Hull,5", "York,15");
    assertThat(
            lines
                .subList(4, 24)
                .equals(
                    IntStream.range(0, 20).mapToObj(id -> id + "," + "x".repeat(400_000)).toList()))
        .isTrue();
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(parcels.pins()).isZero();
    assertThat(cluster.logs()).doesNotContain(SplitParcels.SECRET);
  }

  @Test
  void aBadSettingAndALocalLogAreRefused() {
    assertThat(
            parcels
                .console
                .run("query -D parallelism.default=x --cluster " + cluster.url())
                .refusal(1))
        .contains("Flink refuses a -D setting", "parallelism.default");

    Outcome outcome =
        parcels.console.run(
            List.of("query", "--cluster", cluster.url(), "--sql", "SELECT * FROM parcels"));
    assertThat(outcome.err())
        .contains("cannot be queried on a cluster: its log is in ", "--shared-paths");
  }

  @Test
  void aStreamMissesNoRowAndASignalCancelsItsJob() throws Exception {
    AtomicBoolean signalled = new AtomicBoolean();
    Console console = new Console(parcels.folder).export(variables).signalledWhen(signalled::get);
    List<String> words =
        List.of(
            "query",
            "--plain",
            "--shared-paths",
            "--cluster",
            cluster.url(),
            "--sql",
            "STREAM id FROM parcels");
    CompletableFuture<Outcome> stream = CompletableFuture.supplyAsync(() -> console.run(words));
    try {
      SplitParcels.await(
          "the job's pin beside the client's",
          () -> stream.isDone() || (isRunning() && parcels.pins() == 2));
      parcels.log(20, 22);
      SplitParcels.await("the client's pin to go with the first rows", () -> parcels.pins() < 2);
    } finally {
      signalled.set(true);
    }

    assertThat(stream.join().quietly().lines()).startsWith("{\"id\":\"20\"}");
    SplitParcels.await("the end of the job", () -> !isRunning() && parcels.pins() == 0);
  }

  @Test
  void flinksOwnClientLoadsTheCatalogFromTheJobJar() throws Exception {
    Path stock = ServerProcess.install("flink").resolve("pyflink");
    // A distribution has the gateway in opt/, and this package of one lacks it.
    Path gateway =
        Path.of(SqlGateway.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    URI rest = URI.create(cluster.url());
    Files.writeString(
        parcels.folder.resolve("config.yaml"),
        "rest.address: %s\nrest.port: %s\nexecution.runtime-mode: batch\nsql-client.execution.result-mode: tableau\n"
            .formatted(rest.getHost(), Integer.toString(rest.getPort())));
    Files.writeString(
        parcels.folder.resolve("script.sql"),
        SplitParcels.example("gateway.md", "## In your own session", "sql")
            .replace("parcels;", "parcels WHERE id < 20;"));
    Map<String, String> own = new HashMap<>(variables);
    own.put("FLINK_CONF_DIR", parcels.folder.toString());

    try (ServerProcess client =
        new ServerProcess(
            parcels.folder,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Duser.home=" + parcels.folder,
                "-cp",
                String.join(
                    File.pathSeparator, stock + "/lib/*", stock + "/opt/*", gateway.toString()),
                "org.apache.flink.table.client.SqlClient",
                "-j",
                JobJar.locate().toString(),
                "-f",
                "script.sql"),
            own)) {
      assertThat(client.awaitExit()).as(client::output).isZero();
      assertThat(client.output())
          .containsPattern("\\| +20 \\| +190 \\|")
          .doesNotContain(SplitParcels.SECRET);
    }
    SplitParcels.await("no pin", () -> parcels.pins() == 0);
  }

  private static boolean isRunning() {
    return Pattern.compile("\"name\":\"skipprd query\"[^{]*\"state\":\"RUNNING\"")
        .matcher(cluster.get("/jobs/overview"))
        .find();
  }
}
