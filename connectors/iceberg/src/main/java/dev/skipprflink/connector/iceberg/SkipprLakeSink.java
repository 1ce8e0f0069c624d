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

/**
 * The {@code SkipprLake} sink. Its catalog is in DynamoDB; without one it is the same as {@link
 * DuckdbSink}.
 */
public final class SkipprLakeSink implements Connector.ForSink {
  /** The block under {@code SkipprLake}. */
  public record Settings(
      @Setting(
              description =
                  "Where the tables go: s3://bucket/prefix, or a folder as a path or a file:/// URI.")
          String warehouse,
      @Setting(
              description =
                  "The DynamoDB table that holds the catalog. Created if missing. A local warehouse can do without.")
          Optional<String> catalogTable,
      @Setting(description = "The region of the catalog table.") Optional<String> region,
      @Setting(
              description =
                  "How table files are reached; by default, as the warehouse's scheme says.")
          Optional<ObjectStore> objectStore,
      @Setting(description = "The Iceberg namespace.", defaultValue = "default")
          String tableNamespace,
      @Setting(description = "How tables are treated.", inline = true) TableSettings tables)
      implements ConnectorSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      Optional<String> scheme = Warehouses.remoteScheme(warehouse);
      if (scheme.isEmpty()) {
        Warehouses.checkLocal(warehouse, problem);
      } else if (!scheme.get().equals("s3")) {
        problem.accept("warehouse", "warehouse must be a path, a file:/// URI or an s3:// URI");
      } else {
        Warehouses.checkBucket(warehouse, problem);
        if (catalogTable.isEmpty()) {
          problem.accept(
              "warehouse",
              "an s3:// warehouse needs catalog_table, the name of a DynamoDB table, which sync creates");
        }
      }
      catalogTable.ifPresent(table -> checkCatalog(table, problem));
      if (objectStore.isPresent() && objectStore.get().isFile() != scheme.isEmpty()) {
        problem.accept(
            "object_store",
            "object_store type 'file' and a local warehouse go together; change one of them");
      }
      Warehouses.checkNamespace(tableNamespace, problem);
    }

    @Override
    public boolean replacesPartitions() {
      return true;
    }

    @Override
    public void checkTransform(Transform transform, BiConsumer<String, String> problem) {
      Warehouses.checkTransform(transform, problem);
    }

    @Override
    public Optional<String> exclusiveTarget() {
      return catalogTable
          .map(table -> "catalog table " + table + ", namespace " + tableNamespace)
          .or(() -> Warehouses.localTarget(warehouse, tableNamespace));
    }

    private void checkCatalog(String table, BiConsumer<String, String> problem) {
      if (!table.matches("[A-Za-z0-9_.-]{3,255}")) {
        problem.accept(
            "catalog_table",
            "'"
                + table
                + "' cannot name a DynamoDB table; use 3 to 255 letters, digits, '_', '-' and '.'");
      }
      if (tableNamespace.matches(".*[.?#].*")) {
        problem.accept(
            "table_namespace",
            "'"
                + tableNamespace
                + "' cannot name a namespace in a DynamoDB catalog; use letters, digits and '_'");
      }
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SINK, "SkipprLake", Settings.class);
  }

  @Override
  public Destination destination(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    Lake lake =
        settings.catalogTable().isPresent()
            ? AwsLakes.dynamoDb(settings, context)
            : LocalLake.at(settings.warehouse(), context.workingDirectory());
    return IcebergDestination.of(lake, settings.tableNamespace(), settings.tables(), context);
  }
}
