package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.servers.MysqlServer;
import dev.skipprflink.servers.PostgresServer;
import dev.skipprflink.servers.TestDatabase;
import dev.skipprflink.submitter.cli.Console;
import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * SIGKILL during the copy and during the stream of a database under a random workload. {@code
 * -Dkill.seed} picks another.
 */
class CaptureKillIT {
  private static final long SEED = Long.getLong("kill.seed", 20310309);
  private static final int STREAM_KILLS = Integer.getInteger("kill.times", 2);
  private static final int COPY_TRIES = 10;
  private static final Map<String, String> COLUMNS =
      Map.of("accounts", "id,balance,note", "tags", "name,account,uses");

  @TempDir Path directory;
  private final Random random = new Random(SEED);
  private TestDatabase database;
  private String prefix;
  private Log log;

  /** If set, a second pipeline of the same process copies the tables there. */
  private TestDatabase mirror;

  @Test
  void postgresEqualsItsLakeAndItsMirror() throws Exception {
    prefix = "postgres_";
    mirror = PostgresServer.shared().newDatabase();
    capture("Postgres", PostgresServer.shared().newDatabase());
  }

  @Test
  void mysqlEqualsItsLake() throws Exception {
    prefix = "";
    capture("Mysql", MysqlServer.shared().newDatabase());
  }

  @SuppressWarnings("try") // The workload runs by itself.
  private void capture(String connector, TestDatabase source) throws Exception {
    database = source;
    log = Log.open(DiskLogLocation.of(directory.resolve("data"), "default", "bank"));
    Workload.createTables(database);
    configure(connector, 1);
    try (Workload workload = new Workload(database, SEED)) {
      killDuringTheCopy();
      for (int kill = 0; kill < STREAM_KILLS; kill++) {
        runUntil("changes", this::changesLogged, 1_500);
      }
      // It must end although the database never falls quiet.
      succeed("sync --once");
    }

    configure(connector, Integer.MAX_VALUE);
    database.run("INSERT INTO tags VALUES ('last', 0, 0)");
    try (Child sync = new Child(directory, Child.launcher(), "sync")) {
      sync.await("the last change", () -> selected("tags").contains("last|0|0"));
      assertThat(pyIceberg("tags")).doesNotContain("last|0|0");
      assertEqualsSource(this::selected);
    }

    succeed("sync --once");
    assertEqualsSource(this::selected);
    assertEqualsSource(this::pyIceberg);
    if (mirror != null) {
      assertEqualsSource(
          table -> mirror.rows("SELECT " + COLUMNS.get(table) + " FROM " + prefix + table));
    }
    succeed("verify");
  }

  /** A fast machine copies all within one checkpoint. Then the table grows and is copied again. */
  private void killDuringTheCopy() throws Exception {
    for (int batches = 1; batches <= COPY_TRIES; batches++) {
      long before = accounts().totalRows();
      runUntil("the first rows", () -> accounts().totalRows(), 100);
      if (accounts().totalRows() - before < 0.95 * batches * Workload.ACCOUNTS) {
        return;
      }
      Workload.addAccounts(database, batches);
      succeed("resync --pipeline bank --table accounts");
    }
    throw new AssertionError("No kill fell within the copy");
  }

  /** Kills a sync some random time after the figure has risen. */
  private void runUntil(String what, LongSupplier figure, int maxDelayMillis) throws Exception {
    long before = figure.getAsLong();
    try (Child sync = new Child(directory, Child.launcher(), "sync")) {
      sync.awaitMoment(what, () -> figure.getAsLong() > before);
      Thread.sleep(random.nextInt(maxDelayMillis));
      Outcome killed = sync.kill();
      assertThat(killed.err()).isEmpty();
    }
  }

  /** The number of the last entry that is known to hold changes of the stream. */
  private long changesLogged() {
    return accounts().commitsAfter(0).stream()
        .filter(commit -> commit.slices().stream().anyMatch(slice -> slice.effect().changes()))
        .mapToLong(commit -> commit.entry().number())
        .max()
        .orElse(0);
  }

  private TableState accounts() {
    return log.refresh().table(prefix + "accounts");
  }

  private void assertEqualsSource(Function<String, List<String>> reader) {
    COLUMNS.forEach(
        (table, columns) -> {
          List<String> found = reader.apply(table);
          Set<String> missing =
              new HashSet<>(database.rows("SELECT " + columns + " FROM " + table));
          List<String> extra = found.stream().filter(row -> !missing.remove(row)).toList();
          assertThat(Map.of("missing", firstFew(missing), "extra", firstFew(extra)))
              .as("%s with the seed %d", table, SEED)
              .isEqualTo(Map.of("missing", List.of(), "extra", List.of()));
        });
  }

  private static List<String> firstFew(Collection<String> rows) {
    return rows.stream()
        .limit(10)
        .map(row -> row.substring(0, Math.min(row.length(), 40)))
        .toList();
  }

  private List<String> selected(String table) {
    String sql = "SELECT " + COLUMNS.get(table) + " FROM bank." + prefix + table;
    String json = new Console(directory).run(List.of("query", "--plain", "--sql", sql)).quietly();
    List<String> rows = new ArrayList<>();
    try {
      for (JsonNode row : new ObjectMapper().readTree(json).get("rows")) {
        rows.add(row.valueStream().map(JsonNode::asText).collect(Collectors.joining("|")));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private List<String> pyIceberg(String table) {
    return Python.run(directory, "print_rows.py", "lake/raw/" + prefix + table, COLUMNS.get(table))
        .lines()
        .toList();
  }

  private void succeed(String command) {
    new Console(directory).run(command).quietly();
  }

  private void configure(String connector, int thresholdBytes) throws IOException {
    Files.writeString(
        directory.resolve(".env"),
        "BANK=" + database.connectionString() + "\nPASSWORD=" + database.password());
    Files.writeString(
        directory.resolve("skippr.yml"),
        """
        pipelines:
          bank:
            data_source: data_sources.bank
            data_sink: data_sinks.lake
            buffer_threshold_bytes: BYTES
            buffer_threshold_seconds: 3600
          MIRROR
        data_sources:
          bank:
            CONNECTOR: {connection_string: "${BANK}", tables: [accounts, tags], cdc_mode: snapshot_then_cdc}
        data_sinks:
          lake: {Duckdb: {warehouse: lake, table_namespace: raw, upkeep: {compaction: {min_files: 2}}}}
          mirror: {Postgres: {port: PORT, user: postgres, password: "${PASSWORD}", database: DATABASE}}
        """
            .replace(
                "MIRROR",
                mirror == null
                    ? ""
                    : "mirror: {data_source: data_sources.bank, data_sink: data_sinks.mirror, buffer_threshold_bytes: 1}")
            .replace("PORT", Integer.toString(database.port()))
            .replace("DATABASE", mirror == null ? "none" : mirror.name())
            .replace("BYTES", Integer.toString(thresholdBytes))
            .replace("CONNECTOR", connector));
  }
}
