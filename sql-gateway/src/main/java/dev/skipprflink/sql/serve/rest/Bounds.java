package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.connector.iceberg.Fence;
import dev.skipprflink.connector.iceberg.TableFolders;
import dev.skipprflink.sql.serve.ServedLake;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/**
 * Where clients may write. Besides the folders of ingest's namespaces it closes those that ingest's
 * tables really use, which for an adopted table, or in a REST catalog, may be anywhere.
 */
final class Bounds {
  private static final Pattern LOCATION_PROPERTY =
      Pattern.compile("(?i)(default.)?(base.)?location(.?uri)?");

  private final ServedLake lake;
  private final Map<TableIdentifier, Set<String>> ingestFolders = new ConcurrentHashMap<>();

  Bounds(ServedLake lake) {
    this.lake = lake;
  }

  /** The fence for a client's table at this location. Refuses a location that is out of bounds. */
  Fence fence(String location) {
    Fence fence = closing(lake.fence(location));
    fence.require("The location", lake.warehouse().isPresent() ? location : location + "/metadata");
    if (lake.warehouse().isEmpty() && !fence.closed().isEmpty()) {
      throw new ForbiddenException("The location %s has files of a pipeline in it.", location);
    }
    return fence;
  }

  /** Other engines, and REST catalogs, put a namespace's new tables where its properties say. */
  void checkNamespace(Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          if (LOCATION_PROPERTY.matcher(key).matches()) {
            String warehouse =
                lake.warehouse()
                    .orElseThrow(
                        () ->
                            new ForbiddenException(
                                "The catalog decides where tables go. Leave out the property %s.",
                                key));
            closing(lake.fence(warehouse)).require("The " + key, value);
          }
        });
  }

  /** A table is looked at once, as few ever move. What deletes files has all looked at again. */
  void forget() {
    ingestFolders.clear();
  }

  private Fence closing(Fence fence) {
    Set<String> closed = new LinkedHashSet<>(fence.closed());
    for (Namespace namespace : lake.ingestNamespaces()) {
      for (TableIdentifier table : lake.tables(namespace)) {
        closed.addAll(ingestFolders.computeIfAbsent(table, this::folders));
      }
    }
    return new Fence(
        fence.root(), closed.stream().filter(each -> Fence.overlap(fence.root(), each)).toList());
  }

  private Set<String> folders(TableIdentifier table) {
    try {
      Set<String> used = TableFolders.of(lake.load(table));
      if (lake.warehouse().isEmpty()) {
        return used;
      }
      // Few are left, since each of a commit's files is compared with them all.
      Fence open = lake.fence(lake.warehouse().get());
      Set<String> folders = new LinkedHashSet<>();
      used.forEach(folder -> open.tableFolderOf(folder).ifPresent(folders::add));
      return folders;
    } catch (NoSuchTableException dropped) {
      return Set.of();
    }
  }
}
