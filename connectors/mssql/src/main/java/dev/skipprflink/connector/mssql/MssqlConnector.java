package dev.skipprflink.connector.mssql;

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

/** The {@code Mssql} source: copies of the tables of a SQL Server database. */
public final class MssqlConnector implements Connector.ForSource {
  /** The block under {@code Mssql}. */
  public record Settings(
      @Setting(
              description =
                  "As in ADO.NET: Server=tcp:host,1433;Database=name;User ID=user;Password=password. Add Encrypt=true to verify the server's certificate.")
          Secret connectionString,
      @Setting(
              description =
                  "Tables and views, each as schema.table, or as a table of dbo. Without it: every table that the user can read.",
              defaultValue = "[]")
          List<String> tables,
      @Setting(
              description =
                  "Land datetimeoffset, datetime2(7) and time(7) as text, which keeps the offset and the seventh digit.",
              defaultValue = "false")
          boolean exactTimes,
      @Setting(
              description =
                  "In a database that keeps no row versions, make writers wait while a view or a table with no key is read. With false, a row that is updated meanwhile may be missed or doubled.",
              defaultValue = "true")
          boolean lockTablesWithoutKey,
      @Setting(
              description = "It is refused, since following changes is not supported yet.",
              inert = true)
          Optional<String> cdcMode,
      @Setting(description = "A query has as long as its table needs.", inert = true)
          Optional<Long> queryTimeoutSeconds,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeRows,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeBytes,
      @Setting(description = "Rows are committed as they come.", inert = true)
          Optional<Long> batchSizeSeconds,
      @Setting(description = "Rows have the database's own types.", inert = true)
          Optional<String> format)
      implements DatabaseSettings {
    @Override
    public void check(BiConsumer<String, String> problem) {
      if (cdcMode.isPresent()) {
        problem.accept(
            "cdc_mode",
            "following the changes of SQL Server is not supported yet; remove cdc_mode to copy each table once, and run 'skipprd resync' for a new copy");
      }
      tables.stream()
          .filter(table -> TableName.parse(table).isEmpty())
          .forEach(
              table ->
                  problem.accept(
                      "tables",
                      "'"
                          + table
                          + "' is not a table's name; write table or schema.table, with [brackets] around a part that has a dot, and name the database in connection_string"));
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "Mssql", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    return new DatabaseSource(
        new MssqlDatabase(
            settings.connectionString(),
            context.environment(),
            settings.tables().stream().map(table -> TableName.parse(table).orElseThrow()).toList(),
            settings.exactTimes(),
            settings.lockTablesWithoutKey()),
        CdcMode.SNAPSHOT,
        Duration.ZERO,
        context);
  }
}
