package dev.skipprflink.submitter.cli;

import static dev.skipprflink.submitter.cli.ClientTable.SCHEMA;
import static dev.skipprflink.submitter.cli.ClientTable.creation;
import static dev.skipprflink.submitter.cli.ClientTable.entry;
import static dev.skipprflink.submitter.cli.ClientTable.newFile;
import static dev.skipprflink.submitter.cli.ClientTable.updates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skipprflink.connector.iceberg.local.LocalCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One server over a local warehouse. No test may change a file of ingest's, or one outside. */
@Timeout(300)
class ServeRestIT {
  private static final String TABLES = "POST namespaces/mine/tables";
  private static final TableIdentifier PARCELS = TableIdentifier.of("raw", "parcels");

  @TempDir static Path directory;
  private static Path lake;
  private static Path outside;
  private static Served server;
  private static RESTCatalog client;
  private static Map<Path, String> untouched;

  @BeforeAll
  static void syncAndServe() throws IOException {
    lake = directory.resolve("lake");
    outside = directory.resolve("outside");
    Files.writeString(
        directory.resolve("skippr.yml"),
        InFolder.ONE_PIPELINE.replace(
                "sinks.lake}", "sinks.lake, deadletter_sink: deadletter_sinks.bin}")
            + "deadletter_sinks:\n  bin: {Duckdb: {warehouse: lake, table_namespace: dead.letters}}\n");
    Files.writeString(
        Files.createDirectory(directory.resolve("scans")).resolve("a.jsonl"), "{\"id\":1}\n");
    assertThat(new Console(directory).run("sync --once").exitCode()).isZero();
    new LocalCatalog(outside).createTable(TableIdentifier.of("other", "secrets"), SCHEMA);
    // A table of ingest's namespace whose files another table, which clients can see, also has.
    LocalCatalog local = new LocalCatalog(lake);
    DataFile lent = newFile(local.createTable(TableIdentifier.of("legacy", "orders"), SCHEMA));
    local
        .createTable(TableIdentifier.of("raw", "adopted"), SCHEMA)
        .newAppend()
        .appendFile(lent)
        .commit();

    untouched = guardedFiles();
    server = new Served(directory, Map.of());
    client = server.client(Map.of());
    client.createNamespace(Namespace.of("mine"));
  }

  @AfterEach
  void nothingGuardedHasChanged() throws IOException {
    assertThat(guardedFiles()).isEqualTo(untouched);
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    server.close();
    assertThat(directory.resolve("run")).isEmptyDirectory();
  }

  @Test
  void aWrongOrMissingTokenGetsNothing() {
    for (String header :
        List.of(
            "",
            "Bearer",
            "Bearer x",
            Served.TOKEN,
            "Basic " + Served.TOKEN,
            "Bearer " + Served.TOKEN + "x")) {
      for (String line :
          List.of(
              "GET config",
              "GET namespaces/raw/tables/parcels",
              "GET nowhere",
              "POST namespaces")) {
        assertThat(server.askWith(header, line, "{'namespace':['intruder']}").refusal(401))
            .startsWith("Send the server's token");
      }
    }
    server.ask("HEAD namespaces/intruder").is(404);
    server.askWith("bearer  " + Served.TOKEN, "HEAD namespaces/raw", "").is(204);
  }

  @Test
  void advertisesWhatItAnswersAndRefusesTheRest() {
    JsonNode config = server.ask("GET config?warehouse=any").is(200);
    assertThat(config.get("defaults")).isEmpty();
    assertThat(config.get("overrides")).isEmpty();
    assertThat(config.get("endpoints")).hasSize(12);
    assertThat(config.get("endpoints").toString()).doesNotContain("rename", "views", "register");

    server.ask("POST namespaces/mine/register", "{'name':'x','metadata-location':'/x'}").is(406);
    server.ask("POST transactions/commit", "{'table-changes':[]}").is(406);
    server.ask("GET namespaces/raw/tables/parcels/credentials").is(406);
    server.ask("GET namespaces/mine/views").is(406);
    server.ask("GET prefix/namespaces").is(404);
    server.ask("PUT namespaces").is(405);
    server.ask("GET namespaces/raw/tables/parcels?snapshots=some").is(400);
    server.ask("GET namespaces/raw/tables/parcels?snapshots=refs").is(200);
    assertThat(server.ask("GET namespaces/none/tables").is(404).at("/error/type").asText())
        .isEqualTo("NoSuchNamespaceException");
    assertThat(server.ask("GET namespaces/raw/tables/none").is(404).at("/error/type").asText())
        .isEqualTo("NoSuchTableException");
  }

  @Test
  void refusesBodiesThatAreMalformedOrTooLarge() {
    client.createTable(TableIdentifier.of("mine", "target"), SCHEMA);
    for (String line :
        List.of("POST namespaces", TABLES, TABLES + "/target", "POST tables/rename")) {
      for (String body : List.of("", "null", "[]", "{", "7", "{'updates':".repeat(5_000))) {
        server.ask(line, body).is(400);
      }
    }
    server.ask("POST namespaces", "{'namespace':['nulls'],'properties':{'a':null}}").is(400);
    server
        .ask(TABLES + "/target", updates("{'action':'set-current-schema','schema-id':9}"))
        .is(400);
    server.ask(TABLES + "/target", updates("{'action':'fly'}")).is(400);
    server.ask(TABLES + "/new", "{'requirements':[{'type':'assert-create'}],'updates':[]}").is(400);
    server.ask("POST namespaces/mine/properties", "{'removals':['a'],'updates':{'a':'b'}}").is(422);
    assertThat(server.ask(TABLES, " ".repeat(9 << 20)).refusal(413)).contains("8 MiB");
  }

  @Test
  void icebergsClientKeepsTablesInNamespacesOfSeveralLevels() throws IOException {
    Namespace team = Namespace.of("süd team");
    Namespace inner = Namespace.of("süd team", "a+b");
    TableIdentifier name = TableIdentifier.of(inner, "v1.2 +ü&");
    client.createNamespace(inner, new HashMap<>(Map.of("owner", "ann", "tier", "1")));
    client.setProperties(inner, new HashMap<>(Map.of("tier", "2")));
    client.removeProperties(inner, new HashSet<>(Set.of("owner")));
    assertThat(client.loadNamespaceMetadata(inner)).isEqualTo(Map.of("tier", "2"));
    assertThat(client.listNamespaces()).contains(team, Namespace.of("dead")).doesNotContain(inner);
    assertThat(client.listNamespaces(team)).containsExactly(inner);
    assertThatThrownBy(() -> client.createNamespace(inner))
        .isInstanceOf(AlreadyExistsException.class);

    Transaction staged =
        client
            .buildTable(name, SCHEMA)
            .withPartitionSpec(PartitionSpec.unpartitioned())
            .createTransaction();
    DataFile first = newFile(staged.table());
    staged.newAppend().appendFile(first).commit();
    assertThat(client.tableExists(name)).isFalse();
    staged.commitTransaction();
    Table table = client.loadTable(name);
    table.updateSchema().addColumn("more", Types.StringType.get()).commit();
    table.newOverwrite().deleteFile(first).addFile(newFile(table)).commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThat(client.loadTable(name).snapshots()).hasSize(1);
    assertThat(client.listTables(inner)).containsExactly(name);
    server.ask("HEAD namespaces/s%C3%BCd%20team%1Fa+b/tables/v1.2%20+%C3%BC&").is(204);
    assertThatThrownBy(() -> client.createTable(name, SCHEMA))
        .isInstanceOf(AlreadyExistsException.class);
    for (Namespace full : List.of(team, inner)) {
      assertThatThrownBy(() -> client.dropNamespace(full))
          .isInstanceOf(NamespaceNotEmptyException.class);
    }

    assertThat(client.dropTable(name, false)).isTrue();
    assertThat(client.dropNamespace(inner)).isTrue();
    assertThat(client.namespaceExists(team)).isFalse();
    assertThat(Path.of(table.location(), "data")).as("no purge").isNotEmptyDirectory();
    client.createNamespace(inner);
    assertThat(client.loadNamespaceMetadata(inner)).isEmpty();
    assertThat(client.createTable(name, SCHEMA).currentSnapshot()).isNull();
    assertThat(client.dropTable(name, true)).isTrue();
    assertThat(client.dropNamespace(inner)).isTrue();
    assertThat(lake.resolve("süd team.a+b")).doesNotExist();
  }

  @Test
  void rivalCommitsAllLandOnceAndAStaleOneIsRefused() throws IOException {
    TableIdentifier name = TableIdentifier.of("mine", "busy");
    Table table =
        client.createTable(
            name,
            SCHEMA,
            null,
            Map.of("commit.retry.num-retries", "50", "commit.retry.max-wait-ms", "100"));
    List<CompletableFuture<Void>> commits = new ArrayList<>();
    for (int writer = 0; writer < 6; writer++) {
      DataFile file = newFile(table);
      commits.add(
          CompletableFuture.runAsync(
              () -> client.loadTable(name).newAppend().appendFile(file).commit(),
              task -> new Thread(task).start()));
    }
    commits.forEach(CompletableFuture::join);
    assertThat(client.loadTable(name).currentSnapshot().summary())
        .containsEntry("total-records", "6");
    server
        .ask(
            TABLES + "/busy",
            "{'requirements':[{'type':'assert-ref-snapshot-id','ref':'main','snapshot-id':1}],'updates':[]}")
        .is(409);
  }

  @Test
  void aPageStartsAfterTheLastNameEvenIfThatIsGone() throws IOException {
    Namespace paged = Namespace.of("paged");
    client.createNamespace(paged);
    List<TableIdentifier> names =
        Stream.of("a", "b", "c", "d", "e").map(name -> TableIdentifier.of(paged, name)).toList();
    names.forEach(name -> client.createTable(name, SCHEMA));
    try (RESTCatalog paging = server.client(Map.of("rest-page-size", "2"))) {
      assertThat(paging.listTables(paged)).isEqualTo(names);
      assertThat(paging.listNamespaces()).isEqualTo(client.listNamespaces()).hasSizeGreaterThan(4);
    }
    String list = "GET namespaces/paged/tables?pageSize=2";
    assertThat(server.ask(list).is(200).get("identifiers")).hasSize(5);
    String token = server.ask(list + "&pageToken=").is(200).get("next-page-token").asText();
    client.dropTable(names.get(1));
    assertThat(server.ask(list + "&pageToken=" + token).is(200).findValuesAsText("name"))
        .containsExactly("c", "d");
    server.ask(list + "&pageToken=x").is(400);
    server.ask("GET namespaces?pageToken=&pageSize=0").is(400);
  }

  @Test
  void noRouteWritesToANamespaceOfIngest() {
    assertThat(client.loadTable(PARCELS).currentSnapshot().summary())
        .containsEntry("total-records", "1");
    assertThat(client.listTables(Namespace.of("dead", "letters"))).isEmpty();
    client.createTable(TableIdentifier.of("mine", "mover"), SCHEMA);
    String own = "{'namespace':['mine'],'name':'mover'}";
    for (String name :
        List.of(
            "raw", "RAW", "ｒaw", "raw,below", "dead,letters", "dead.letters", "Dead,Letters,x")) {
      String levels = "['" + name.replace(",", "','") + "']";
      String path = " namespaces/" + name.replace(",", "%1F").replace("ｒ", "%EF%BD%92");
      String theirs = "{'namespace':" + levels + ",'name':'parcels'}";
      Stream.of(
              server.ask("POST namespaces", "{'namespace':" + levels + "}"),
              server.ask("DELETE" + path),
              server.ask("POST" + path + "/properties", "{'updates':{'a':'b'}}"),
              server.ask("POST" + path + "/properties", "{'removals':['a']}"),
              server.ask("POST" + path + "/tables", creation("new", "")),
              server.ask("POST" + path + "/tables", creation("new", "'stage-create':true")),
              server.ask(
                  "POST" + path + "/tables/new",
                  "{'requirements':[{'type':'assert-create'}],'updates':[]}"),
              server.ask(
                  "POST" + path + "/tables/parcels",
                  updates("{'action':'set-properties','updates':{'a':'b'}}")),
              server.ask("DELETE" + path + "/tables/parcels"),
              server.ask("DELETE" + path + "/tables/parcels?purgeRequested=True"),
              server.ask(
                  "POST tables/rename", "{'source':" + theirs + ",'destination':" + own + "}"),
              server.ask(
                  "POST tables/rename", "{'source':" + own + ",'destination':" + theirs + "}"))
          .forEach(answer -> assertThat(answer.refusal(403)).as(name).contains("read-only"));
    }
    server.ask("DELETE namespaces/dead").is(409);
    server.ask("POST namespaces/dead/tables", creation("letters", "")).is(403);
    // The body's identifier counts for nothing.
    server
        .ask(
            TABLES + "/mover",
            "{'identifier':{'namespace':['raw'],'name':'parcels'},'requirements':[],"
                + "'updates':[{'action':'set-properties','updates':{'a':'b'}}]}")
        .is(200);
    assertThat(
            server.ask("DELETE namespaces/legacy/tables/orders?purgeRequested=true").refusal(403))
        .contains("out of bounds");
    server.ask("POST namespaces/legacy/tables/orders", updates("")).is(403);
  }

  @Test
  void noNameOrLinkLeadsOutOfBounds() throws IOException {
    for (String name :
        List.of(
            "..",
            ".",
            "../outside",
            "a/b",
            "a\\\\b",
            ".hidden",
            "a?b",
            "a%2e",
            "a\\n",
            " a",
            "x".repeat(256))) {
      server.ask("POST namespaces", "{'namespace':['" + name + "']}").is(400);
      server.ask(TABLES, creation(name, "")).is(400);
    }
    server.ask("POST namespaces", "{'namespace':[]}").is(400);
    server.ask("POST namespaces", "{'namespace':['a','']}").is(400);
    Files.createSymbolicLink(lake.resolve("door"), outside.resolve("other"));
    Files.createSymbolicLink(lake.resolve("alias"), lake.resolve("raw"));
    Files.createSymbolicLink(lake.resolve("mine/linked"), lake.resolve("raw/parcels"));
    Files.createSymbolicLink(lake.resolve("mine/dangling"), outside.resolve("later"));
    Files.createSymbolicLink(
        Files.createDirectory(lake.resolve("mine/hollow")).resolve("metadata"),
        outside.resolve("other/secrets/metadata"));
    for (String table :
        List.of(
            "..%2Foutside%2Fother/tables/secrets",
            "%2E%2E/tables/outside",
            "mine/tables/..%2Fraw%2Fparcels",
            outside.resolve("other").toString().replace("/", "%2F") + "/tables/secrets",
            "door/tables/secrets",
            "alias/tables/parcels",
            "mine/tables/linked",
            "mine/tables/hollow")) {
      server.ask("GET namespaces/" + table).is(404);
      server.ask("POST namespaces/" + table, updates("")).is(404);
      server.ask("DELETE namespaces/" + table + "?purgeRequested=true").is(404);
    }
    server.ask("GET namespaces/door/tables").is(404);
    server.ask("DELETE namespaces/door").is(404);
    server.ask("POST namespaces/alias/properties", "{'updates':{'a':'b'}}").is(404);
    server.ask("POST namespaces", "{'namespace':['door']}").is(403);
    server.ask(TABLES, creation("dangling", "")).is(403);
    assertThat(server.ask("GET namespaces").text()).doesNotContain("door", "alias");

    Files.writeString(
        Files.createDirectory(lake.resolve("mine/notes")).resolve("todo.txt"), "keep");
    server.ask(TABLES, creation("notes", "")).is(409);
    Table table = client.createTable(TableIdentifier.of("mine", "tunnel"), SCHEMA);
    Files.createSymbolicLink(Path.of(table.location(), "data"), lake.resolve("raw/parcels/data"));
    assertThat(client.dropTable(TableIdentifier.of("mine", "tunnel"), true)).isTrue();
  }

  @Test
  void aTableNamesNoFileOutOfBounds() throws IOException {
    Table table = client.createTable(TableIdentifier.of("mine", "reach"), SCHEMA);
    Files.createSymbolicLink(Path.of(table.location(), "exit"), outside);
    String commit = TABLES + "/reach";
    for (String place :
        List.of(
            outside + "/x",
            lake + "-2/x",
            lake.toString(),
            lake + "/raw/parcels/data",
            "file://" + lake + "//raw/future",
            lake + "/mine/../raw/x",
            lake + "/legacy/orders/data/x",
            table.location() + "/exit/x",
            "mine/x",
            "s3://bucket/x")) {
      String statistics =
          "{'snapshot-id':1,'statistics-path':'" + place + "','file-size-in-bytes':1";
      Stream.of(
              server.ask(TABLES, creation("new", "'location':'" + place + "'")),
              server.ask(TABLES, creation("new", "'stage-create':true,'location':'" + place + "'")),
              server.ask(
                  TABLES, creation("new", "'properties':{'write.data.path':'" + place + "'}")),
              server.ask(
                  TABLES + "/new",
                  "{'requirements':[{'type':'assert-create'}],'updates':[{'action':'set-location','location':'"
                      + place
                      + "'}]}"),
              server.ask(
                  "POST namespaces/mine/properties", "{'updates':{'location':'" + place + "'}}"),
              server.ask(commit, updates("{'action':'set-location','location':'" + place + "'}")),
              server.ask(
                  commit,
                  updates(
                      "{'action':'set-properties','updates':{'write.metadata.path':'"
                          + place
                          + "'}}")),
              server.ask(commit, snapshot("'manifest-list':'" + place + "'")),
              server.ask(
                  commit,
                  updates(
                      "{'action':'set-statistics','statistics':"
                          + statistics
                          + ",'file-footer-size-in-bytes':1,'blob-metadata':[]}}")),
              server.ask(
                  commit,
                  updates(
                      "{'action':'set-partition-statistics','partition-statistics':"
                          + statistics
                          + "}}")))
          .forEach(answer -> assertThat(answer.refusal(403)).contains(place));
      assertThatThrownBy(() -> table.newAppend().appendFile(entry(place)).commit())
          .isInstanceOf(ForbiddenException.class);
    }
    assertThatThrownBy(
            () ->
                table
                    .newRowDelta()
                    .addDeletes(
                        FileMetadata.deleteFileBuilder(table.spec())
                            .ofPositionDeletes()
                            .withPath(outside + "/deletes.parquet")
                            .withFileSizeInBytes(1)
                            .withRecordCount(1)
                            .build())
                    .commit())
        .isInstanceOf(ForbiddenException.class);
    Path copied =
        Files.copy(
            Path.of(client.loadTable(PARCELS).currentSnapshot().manifestListLocation()),
            Path.of(table.location(), "list.avro"));
    assertThat(server.ask(commit, snapshot("'manifest-list':'" + copied + "'")).refusal(403))
        .startsWith("The manifest " + lake + "/raw/");
    server.ask(commit, snapshot("'manifests':['" + outside + "/m.avro']")).is(400);
    server.ask(commit, snapshot("'manifest-list':'" + copied + ".absent'")).is(400);
    server
        .ask(
            commit,
            snapshot("'manifest-list':'" + table.location() + "/metadata/v1.metadata.json'"))
        .is(400);
    for (String key : List.of("io-impl", "write.location-provider.impl", "py-io-impl")) {
      server.ask(TABLES, creation("new", "'properties':{'" + key + "':'a.B'}")).is(403);
      server
          .ask(commit, updates("{'action':'set-properties','updates':{'" + key + "':'a.B'}}"))
          .is(403);
    }
    assertThat(lake.resolve("mine/new")).doesNotExist();

    table.updateProperties().set("write.data.path", "file://" + lake + "/mine/bulk").commit();
    table.newAppend().appendFile(entry(lake + "/mine/bulk/a.parquet")).commit();
    assertThat(table.snapshots()).hasSize(1);
  }

  private static String snapshot(String files) {
    return updates(
        "{'action':'add-snapshot','snapshot':{'snapshot-id':1,'sequence-number':1,'timestamp-ms':1,"
            + files
            + "}}");
  }

  private static Map<Path, String> guardedFiles() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    for (Path folder : List.of(lake.resolve("raw"), lake.resolve("legacy"), outside)) {
      try (Stream<Path> tree = Files.walk(folder)) {
        for (Path file : tree.toList()) {
          files.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
        }
      }
    }
    return files;
  }
}
