package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.Check;
import dev.skipprflink.connector.iceberg.local.LocalCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/** A warehouse on a local disk. */
record LocalLake(String warehouse) implements Lake {
  /** From the setting as the user wrote it. */
  static Lake at(String setting, Path workingDirectory) {
    return new LocalLake(Warehouses.localPath(setting, workingDirectory).toString());
  }

  @Override
  public LocalCatalog catalog() {
    return new LocalCatalog(Path.of(warehouse));
  }

  @Override
  public List<Check> probe(String namespace) {
    return List.of(Probes.folder(Path.of(warehouse, namespace)));
  }

  @Override
  public String describe(TableIdentifier table) {
    return "the table " + warehouse + "/" + table.namespace() + "/" + table.name();
  }

  @Override
  public void repair(TableIdentifier table) {
    catalog().repairVersionHint(table);
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.of(Path.of(warehouse));
  }
}
