package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Setting;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.Destination;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The {@code Duckdb} sink: Iceberg tables on a local disk, laid out as DuckDB looks for them. */
public final class DuckdbSink implements Connector.ForSink {
  /** The block under {@code Duckdb}. */
  public record Settings(
      @Setting(
              description =
                  "The folder that holds the tables: a path or a file:/// URI. Created if missing.")
          String warehouse,
      @Setting(description = "The Iceberg namespace.", defaultValue = "default")
          String tableNamespace,
      @Setting(description = "How tables are treated.", inline = true) TableSettings tables)
      implements ConnectorSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (Warehouses.remoteScheme(warehouse).isPresent()) {
        problem.accept("warehouse", "Duckdb writes to a local disk; use a path or a file:/// URI");
      }
      Warehouses.checkLocal(warehouse, problem);
      Warehouses.checkNamespace(tableNamespace, problem);
    }

    @Override
    public void checkTransform(Transform transform, BiConsumer<String, String> problem) {
      Warehouses.checkTransform(transform, problem);
    }

    @Override
    public Optional<String> exclusiveTarget() {
      return Warehouses.localTarget(warehouse, tableNamespace);
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SINK, "Duckdb", Settings.class);
  }

  @Override
  public Destination destination(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    Lake lake = LocalLake.at(settings.warehouse(), context.workingDirectory());
    return IcebergDestination.of(lake, settings.tableNamespace(), settings.tables(), context);
  }
}
