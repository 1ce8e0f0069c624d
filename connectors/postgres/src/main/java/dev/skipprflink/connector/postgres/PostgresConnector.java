package dev.skipprflink.connector.postgres;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Secret;
import dev.skipprflink.config.Setting;
import dev.skipprflink.connector.database.CdcMode;
import dev.skipprflink.connector.database.DatabaseSettings;
import dev.skipprflink.connector.database.DatabaseSource;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.RecordSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** The {@code Postgres} source: a database's tables, and their changes. */
public final class PostgresConnector implements Connector.ForSource {
  private static final Pattern SLOT_NAME = Pattern.compile("[a-z0-9_]{1,63}");

  /** The block under {@code Postgres}. */
  public record Settings(
      @Setting(description = "The server's name or address.", defaultValue = "localhost")
          String host,
      @Setting(description = "The server's port.", defaultValue = "5432", min = 1, max = 65535)
          int port,
      @Setting(description = "The role to log in as.", defaultValue = "postgres") String user,
      @Setting(description = "The role's password.") Optional<Secret> password,
      @Setting(description = "The database. It is needed unless connection_string is set.")
          Optional<String> database,
      @Setting(
              description =
                  "A postgresql:// URL or key=value pairs. What it says outranks the other keys.")
          Optional<Secret> connectionString,
      @Setting(
              description =
                  "Whether TLS is used and checked. By default prefer, or verify-full with sslrootcert.",
              choices = {"disable", "allow", "prefer", "require", "verify-ca", "verify-full"})
          Optional<String> sslmode,
      @Setting(
              description =
                  "A PEM file of trusted certificates, or system for those that Java trusts.")
          Optional<String> sslrootcert,
      @Setting(
              description =
                  "Tables as SQL names them; by default all in the schema public. A snapshot also reads views.",
              defaultValue = "[]")
          List<String> tables,
      @Setting(
              description =
                  "Whether to copy each table once, to copy it and then follow its changes, or only to follow them.",
              defaultValue = "snapshot",
              choices = {"snapshot", "snapshot_then_cdc", "cdc_only"})
          String cdcMode,
      @Setting(
              description =
                  "The pipeline's own slot. By default it is named after the workspace and the pipeline.")
          Optional<String> replicationSlotName,
      @Setting(
              description =
                  "A publication, which is created if it is missing. By default it is named after the workspace and the pipeline.")
          Optional<String> publicationName,
      @Setting(
              description = "Ends the run after so many seconds without a change; 0 never does.",
              defaultValue = "0",
              min = 0)
          int cdcIdleTimeoutSeconds,
      @Setting(description = "List a view under tables instead.", inert = true)
          Optional<String> query,
      @Setting(description = "Rows have the database's own types.", inert = true)
          Optional<String> format,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeRows,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeBytes,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeSeconds)
      implements DatabaseSettings {
    @Override
    public void check(BiConsumer<String, String> problem) {
      if (database.isEmpty() && connectionString.isEmpty()) {
        problem.accept("database", "Postgres needs database, or connection_string");
      }
      if (tables.stream().anyMatch(String::isBlank)) {
        problem.accept("tables", "a table's name is empty");
      }
      Map.of("replication_slot_name", replicationSlotName, "publication_name", publicationName)
          .forEach(
              (key, name) -> {
                if (name.filter(SLOT_NAME.asMatchPredicate().negate()).isPresent()) {
                  problem.accept(key, "use up to 63 lower-case letters, digits and _");
                }
              });
    }

    @Override
    public boolean capturesChanges() {
      return CdcMode.of(cdcMode).streams();
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "Postgres", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    return new DatabaseSource(
        new PostgresDatabase(settings, context),
        CdcMode.of(settings.cdcMode()),
        Duration.ofSeconds(settings.cdcIdleTimeoutSeconds()),
        context);
  }
}
