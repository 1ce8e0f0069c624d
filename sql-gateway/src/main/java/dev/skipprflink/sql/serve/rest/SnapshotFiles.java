package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.connector.iceberg.Fence;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;

/**
 * Checks that every file which a snapshot names is within a fence, before it opens any. Manifests
 * are read as plain Avro, since Iceberg's reader hides the removed files, which expiry deletes.
 */
final class SnapshotFiles {
  private static final int DATA_FILE_ID = 2;
  private static final Schema MANIFESTS = new Schema(ManifestFile.PATH);
  private static final Schema FILES =
      new Schema(
          Types.NestedField.required(
              DATA_FILE_ID, "data_file", Types.StructType.of(DataFile.FILE_PATH)));

  private final Fence fence;
  private final FileIO io;
  private final Set<String> seen = new HashSet<>();

  SnapshotFiles(Fence fence, FileIO io) {
    this.fence = fence;
    this.io = io;
  }

  /** They are the table's already, so a commit's cost follows what it adds. */
  void skipManifestsOf(Snapshot committed) {
    if (committed.manifestListLocation() != null) {
      read(
          "The manifest list",
          committed.manifestListLocation(),
          MANIFESTS,
          row -> seen.add(text(row)));
    }
  }

  void check(Snapshot snapshot) {
    if (snapshot.manifestListLocation() == null) {
      throw new BadRequestException("Snapshot %s needs a manifest-list.", snapshot.snapshotId());
    }
    read(
        "The manifest list",
        snapshot.manifestListLocation(),
        MANIFESTS,
        manifest -> {
          if (seen.add(text(manifest))) {
            read(
                "The manifest",
                text(manifest),
                FILES,
                entry -> fence.require("The file", text(entry.get(0, StructLike.class))));
          }
        });
  }

  private void read(String what, String file, Schema schema, Consumer<StructLike> each) {
    fence.require(what, file);
    try (CloseableIterable<StructLike> rows =
        InternalData.read(FileFormat.AVRO, io.newInputFile(file)).project(schema).build()) {
      rows.forEach(each);
    } catch (ForbiddenException | BadRequestException refusal) {
      throw refusal;
    } catch (IOException | RuntimeException e) {
      // Also for an outage: after a 5xx the client could not tell that nothing was committed.
      throw new BadRequestException(
          e,
          "%s %s is missing, or the server cannot read it as one (%s).",
          what,
          file,
          e.getMessage());
    }
  }

  private static String text(StructLike row) {
    return row.get(0, Object.class).toString();
  }
}
