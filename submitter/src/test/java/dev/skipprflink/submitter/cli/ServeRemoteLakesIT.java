package dev.skipprflink.submitter.cli;

import static dev.skipprflink.submitter.cli.ClientTable.SCHEMA;
import static dev.skipprflink.submitter.cli.ClientTable.creation;
import static dev.skipprflink.submitter.cli.ClientTable.entry;
import static dev.skipprflink.submitter.cli.ClientTable.newFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.servers.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code serve} over the catalogs that are not a folder. A schema sink makes ingest's table. */
@Timeout(300)
class ServeRemoteLakesIT extends InFolder {
  private static final Namespace MINE = Namespace.of("mine");
  private static final TableIdentifier NOTES = TableIdentifier.of(MINE, "notes");
  private static final TableIdentifier PARCELS = TableIdentifier.of("served", "parcels");

  @Test
  void dynamoDb() throws IOException {
    String bucket = Servers.newBucket();
    overBucket(
        bucket,
        Map.of("AWS_ENDPOINT_URL_DYNAMODB", Servers.dynalite()),
        "SkipprLake",
        "warehouse: 's3://%1$s/lake', catalog_table: %1$s, table_namespace".formatted(bucket));
  }

  @Test
  void glue() throws IOException {
    String bucket = Servers.newBucket();
    overBucket(
        bucket,
        Map.of("AWS_ENDPOINT_URL_GLUE", Servers.moto()),
        "AthenaIceberg",
        "warehouse: 's3://%s/lake', athena_workgroup_name: a, athena_results_s3_bucket: results, glue_database_name"
            .formatted(bucket));
  }

  /** The sink's catalog is another {@code serve}, for which all of this is a client's. */
  @Test
  void rest() throws IOException {
    Path other = Files.createDirectory(directory.resolve("other"));
    Files.writeString(other.resolve("skippr.yml"), ONE_PIPELINE);
    try (Served upstream = new Served(other, Map.of())) {
      Map<String, String> variables = Map.of("UPSTREAM_TOKEN", Served.TOKEN);
      makeTheTable(
          variables,
          "IcebergRest",
          "uri: '" + upstream.url + "', token: '${UPSTREAM_TOKEN}', namespace");
      try (Served server = new Served(directory, variables);
          RESTCatalog client = server.client(Map.of())) {
        Table table = keepsItsOwnTable(server, client);
        server.ask("POST namespaces/mine/tables", creation("x", "'stage-create':true")).is(406);
        server
            .ask(
                "POST namespaces/mine/tables",
                creation("x", "'location':'" + other + "/lake/mine/x'"))
            .is(403);

        String ingested = client.loadTable(PARCELS).location() + "/metadata/v1.metadata.json";
        swapManifest(table, ingested);
        assertThatThrownBy(() -> client.dropTable(NOTES, true))
            .isInstanceOf(ForbiddenException.class);
        assertThat(client.dropTable(NOTES, false)).isTrue();
        assertThat(client.dropNamespace(MINE)).isTrue();
        assertThat(Path.of(ingested)).exists();
      }
    }
  }

  private void overBucket(String bucket, Map<String, String> endpoint, String type, String keys)
      throws IOException {
    Map<String, String> variables = Servers.variables();
    variables.putAll(endpoint);
    makeTheTable(variables, type, keys);
    List<String> ingested = Servers.keys(bucket, "");
    try (Served server = new Served(directory, variables);
        RESTCatalog client =
            server.client(
                Map.of(
                    "io-impl",
                    "org.apache.iceberg.aws.s3.S3FileIO",
                    "s3.endpoint",
                    Servers.minio(),
                    "s3.path-style-access",
                    "true",
                    "s3.access-key-id",
                    Servers.ACCESS_KEY,
                    "s3.secret-access-key",
                    Servers.SECRET_KEY,
                    "client.region",
                    "us-east-1"))) {
      Table table = keepsItsOwnTable(server, client);
      assertThat(table.location()).isEqualTo("s3://" + bucket + "/lake/mine/notes");

      TableIdentifier staged = TableIdentifier.of(MINE, "staged");
      Transaction creation = client.buildTable(staged, SCHEMA).createTransaction();
      creation.newAppend().appendFile(newFile(creation.table())).commit();
      creation.commitTransaction();
      assertThatThrownBy(() -> client.renameTable(staged, NOTES))
          .isInstanceOf(AlreadyExistsException.class);
      TableIdentifier renamed = staged;
      // A rename in DynamoDB is a transaction, which dynalite lacks.
      if (!type.equals("SkipprLake")) {
        renamed = TableIdentifier.of(MINE, "renamed");
        client.renameTable(staged, renamed);
      }

      assertThat(client.listTables(MINE)).containsExactly(NOTES, renamed);
      assertThat(client.dropTable(renamed, true)).isTrue();
      assertThat(Servers.keys(bucket, "lake/mine/staged")).isEmpty();

      swapManifest(table, "s3://" + bucket + "/" + ingested.get(0));
      assertThat(client.dropTable(NOTES, true)).isTrue();
      assertThat(client.dropNamespace(MINE)).isTrue();
      assertThat(client.namespaceExists(MINE)).isFalse();
      assertThat(Servers.keys(bucket, "lake/served/")).isEqualTo(ingested);
    }
  }

  private static Table keepsItsOwnTable(Served server, RESTCatalog client) throws IOException {
    Served.Answer loaded = server.ask("GET namespaces/served/tables/parcels");
    assertThat(loaded.is(200).at("/metadata/schemas").findValuesAsText("name")).contains("id");
    assertThat(loaded.text() + server.ask("GET config").text())
        .doesNotContain(Servers.SECRET_KEY, Servers.ACCESS_KEY);
    server.ask("DELETE namespaces/served/tables/parcels").is(403);
    server.ask("GET namespaces/none/tables").is(404);

    client.createNamespace(MINE);
    client.setProperties(MINE, new HashMap<>(Map.of("owner", "ann")));
    assertThat(client.loadNamespaceMetadata(MINE)).containsEntry("owner", "ann");
    assertThat(client.listNamespaces()).contains(MINE, PARCELS.namespace());
    Table table = client.createTable(NOTES, SCHEMA);
    table.newAppend().appendFile(newFile(table)).commit();
    String theirs = client.loadTable(PARCELS).location() + "/data/a.parquet";
    assertThatThrownBy(() -> table.newAppend().appendFile(entry(theirs)).commit())
        .isInstanceOf(ForbiddenException.class);
    server.ask("DELETE namespaces/mine").is(409);
    server.ask("GET namespaces/mine%1Fdeeper/tables/notes").is(404);
    assertThat(client.loadTable(NOTES).currentSnapshot().summary())
        .containsEntry("total-records", "1");
    return client.loadTable(NOTES);
  }

  /** Changes a manifest in the storage, after the server has accepted it. */
  private static void swapManifest(Table table, String named) throws IOException {
    String path = table.currentSnapshot().allManifests(table.io()).get(0).path();
    table.io().deleteFile(path);
    try (ManifestWriter<DataFile> writer =
        ManifestFiles.write(2, table.spec(), table.io().newOutputFile(path), 1L)) {
      writer.add(entry(named));
    }
  }

  private void makeTheTable(Map<String, String> variables, String type, String keys)
      throws IOException {
    write(
        "skippr.yml",
        ONE_PIPELINE.replaceFirst("(?s)lake: \\{Duckdb.*", "")
            + "lake: {schema_sink: schema_sinks.lake, %1$s: {%2$s: served}}\nschema_sinks:\n  lake: {%1$s: {}}\n"
                .formatted(type, keys));
    Outcome applied =
        console
            .export(variables)
            .run(
                "metadata apply --namespace parcels --schema-json [{\"name\":\"id\",\"type\":\"long\"}]");
    assertThat(applied.exitCode()).as("%s", applied).isZero();
  }
}
