package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.connector.iceberg.Fence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.io.FileIO;

/**
 * What a client's table may name. Whoever commits to a table, expires its snapshots or purges it
 * acts on the paths in its metadata, so each must be within the fence.
 */
record TableRules(String location, Fence fence) {
  private static final Pattern PATH_PROPERTY = Pattern.compile("(?i)write\\..*\\.path");
  private static final Pattern CLASS_PROPERTY = Pattern.compile("(?i).*[.-]impl");

  /** For a table whose catalog has yet to choose its location. */
  static void checkUnplaced(String location, Map<String, String> properties) {
    properties.keySet().forEach(TableRules::checkNamesNoClass);
    if (location != null
        || properties.keySet().stream().anyMatch(PATH_PROPERTY.asMatchPredicate())) {
      throw new ForbiddenException(
          "The catalog decides where a new table goes. Leave out the location and write.*.path.");
    }
  }

  void checkLocation(String wanted) {
    if (!Fence.isSame(location, wanted)) {
      throw new ForbiddenException(
          "The table's location is %s, and cannot be %s. Leave the location out.",
          location, wanted);
    }
  }

  void checkProperties(Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          checkNamesNoClass(key);
          if (PATH_PROPERTY.matcher(key).matches()) {
            fence.require("The " + key, String.valueOf(value));
          }
        });
  }

  void checkFirstCommit(List<MetadataUpdate> updates, FileIO io) {
    checkUpdates(updates, new SnapshotFiles(fence, io));
  }

  void checkCommit(TableMetadata base, List<MetadataUpdate> updates, FileIO io) {
    // The commit itself writes a metadata file, and may delete the old ones.
    Map<String, String> kept = new HashMap<>(base.properties());
    for (MetadataUpdate update : updates) {
      if (update instanceof MetadataUpdate.RemoveProperties removal) {
        kept.keySet().removeAll(removal.removed());
      }
    }
    fence.require(
        "The metadata folder",
        kept.getOrDefault(TableProperties.WRITE_METADATA_LOCATION, location + "/metadata"));
    checkMetadataFiles(base);

    SnapshotFiles files = new SnapshotFiles(fence, io);
    if (base.currentSnapshot() != null
        && updates.stream().anyMatch(MetadataUpdate.AddSnapshot.class::isInstance)) {
      files.skipManifestsOf(base.currentSnapshot());
    }
    checkUpdates(updates, files);
  }

  void checkAllFiles(TableMetadata table, FileIO io) {
    checkMetadataFiles(table);
    table.statisticsFiles().forEach(file -> checkStatistics(file.path()));
    table.partitionStatisticsFiles().forEach(file -> checkStatistics(file.path()));
    SnapshotFiles files = new SnapshotFiles(fence, io);
    for (Snapshot snapshot : table.snapshots()) {
      files.check(snapshot);
    }
  }

  private void checkUpdates(List<MetadataUpdate> updates, SnapshotFiles files) {
    for (MetadataUpdate update : updates) {
      if (update instanceof MetadataUpdate.SetLocation move) {
        checkLocation(move.location());
      } else if (update instanceof MetadataUpdate.SetProperties change) {
        checkProperties(change.updated());
      } else if (update instanceof MetadataUpdate.AddSnapshot added) {
        files.check(added.snapshot());
      } else if (update instanceof MetadataUpdate.SetStatistics statistics) {
        checkStatistics(statistics.statisticsFile().path());
      } else if (update instanceof MetadataUpdate.SetPartitionStatistics statistics) {
        checkStatistics(statistics.partitionStatisticsFile().path());
      }
    }
  }

  private void checkMetadataFiles(TableMetadata table) {
    fence.require("The metadata file", table.metadataFileLocation());
    table.previousFiles().forEach(old -> fence.require("The metadata file", old.file()));
  }

  private void checkStatistics(String file) {
    fence.require("The statistics file", file);
  }

  private static void checkNamesNoClass(String key) {
    if (CLASS_PROPERTY.matcher(key).matches()) {
      throw new ForbiddenException(
          "The property %s names code to load, which a served table may not. Set it in the client.",
          key);
    }
  }
}
