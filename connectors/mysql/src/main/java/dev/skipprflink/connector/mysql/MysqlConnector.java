package dev.skipprflink.connector.mysql;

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
import java.util.Optional;
import java.util.function.BiConsumer;

/** The {@code Mysql} source: copies of tables, and their changes from the binlog. */
public final class MysqlConnector implements Connector.ForSource {
  /** The block under {@code Mysql}. */
  public record Settings(
      @Setting(
              description =
                  "mysql://user:password@host:port/database. Add ?require_ssl=true to insist on TLS, or ?ssl-mode=VERIFY_IDENTITY&ssl-ca=FILE to verify the server too.")
          Secret connectionString,
      @Setting(
              description =
                  "Each as database.table, or as a table of the URL's database. Without it: every table that the user can read, in all databases.",
              defaultValue = "[]")
          List<String> tables,
      @Setting(
              description =
                  "Copy each table once, copy it and follow its changes, or only follow them.",
              defaultValue = "snapshot",
              choices = {"snapshot", "snapshot_then_cdc", "cdc_only"})
          String cdcMode,
      @Setting(
              description =
                  "The pipeline's id as a replica, which no other may have. Without it, one is made from the names of the workspace and the pipeline.",
              min = 1,
              max = 0xFFFFFFFFL)
          Optional<Long> serverId,
      @Setting(
              description = "The run ends after this many seconds without a change; with 0, never.",
              defaultValue = "0",
              min = 0)
          int cdcIdleTimeoutSeconds,
      @Setting(description = "Rows have the database's own types.", inert = true)
          Optional<String> format,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeBytes,
      @Setting(description = "Changes are committed as they come.", inert = true)
          Optional<Long> batchSizeSeconds)
      implements DatabaseSettings {
    @Override
    public boolean capturesChanges() {
      return CdcMode.of(cdcMode).streams();
    }

    @Override
    public void check(BiConsumer<String, String> problem) {
      for (String table : tables) {
        if (TableName.parse(table).isEmpty()) {
          problem.accept(
              "tables",
              "'"
                  + table
                  + "' is not a table's name; write table or database.table, with backticks around a part that has a dot");
        }
      }
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "Mysql", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    return new DatabaseSource(
        new MysqlDatabase(
            settings.connectionString(),
            context.environment(),
            settings.tables().stream().map(table -> TableName.parse(table).orElseThrow()).toList(),
            settings.serverId().orElse(ServerIds.of(context.pipeline()))),
        CdcMode.of(settings.cdcMode()),
        Duration.ofSeconds(settings.cdcIdleTimeoutSeconds()),
        context);
  }
}
