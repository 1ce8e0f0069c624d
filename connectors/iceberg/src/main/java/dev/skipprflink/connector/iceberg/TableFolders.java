package dev.skipprflink.connector.iceberg;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;

/** Finds where a table has its files. */
public final class TableFolders {
  private TableFolders() {}

  /**
   * Reads manifests only if a pipeline did not create the table, whose files may then be anywhere.
   */
  public static Set<String> of(Table table) {
    Set<String> folders = new LinkedHashSet<>();
    Stream.of(
            table.location(),
            table.properties().get(TableProperties.WRITE_DATA_LOCATION),
            table.properties().get(TableProperties.WRITE_METADATA_LOCATION))
        .filter(Objects::nonNull)
        .forEach(folders::add);
    add(folders, ((HasTableOperations) table).operations().current().metadataFileLocation());
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null || !PipelineProperties.isForeign(table.properties())) {
      return folders;
    }
    return IcebergFailures.attempt(
        "read the table " + table.name(),
        () -> {
          add(folders, snapshot.manifestListLocation());
          snapshot.allManifests(table.io()).forEach(manifest -> add(folders, manifest.path()));
          try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
              add(folders, task.file().location());
              task.deletes().forEach(deletes -> add(folders, deletes.location()));
            }
          }
          return folders;
        });
  }

  private static void add(Set<String> folders, String file) {
    if (file != null) {
      folders.add(file.substring(0, Math.max(0, file.lastIndexOf('/'))));
    }
  }
}
