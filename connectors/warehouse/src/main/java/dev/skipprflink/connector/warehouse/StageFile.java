package dev.skipprflink.connector.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.columnar.PlainParquet;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.io.Sha256;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.schema.Column;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A stage while it is written: a Parquet file in the temporary folder, which closing deletes. */
final class StageFile implements AutoCloseable {
  private static final String PREFIX = "skippr-stage-";
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
  private static final int NAME_BYTES = 16;

  static {
    deleteAbandoned();
  }

  private final List<Column> columns;
  private final MessageDigest digest = Sha256.newDigest();
  private Path path;
  private OutputStream out;
  private PlainParquet parquet;
  private long rows;

  /** The columns are flat. */
  StageFile(List<Column> columns) {
    this.columns =
        columns.stream()
            .map(column -> Column.of(column.id(), Stage.nameOf(column.id()), column.type()))
            .toList();
  }

  void write(VectorSchemaRoot batch) {
    if (batch.getRowCount() == 0) {
      return;
    }
    if (parquet == null) {
      try {
        path = Files.createTempFile(PREFIX, ".parquet");
        out = new BufferedOutputStream(new DigestOutputStream(Files.newOutputStream(path), digest));
      } catch (IOException e) {
        throw cannotWrite(e);
      }
      parquet = new PlainParquet(out, path.toString(), columns);
    }
    parquet.write(batch);
    rows += batch.getRowCount();
  }

  /**
   * Absent if it has no rows. Its name follows from its bytes and its {@code role} in the range, so
   * a retry finds only what it would have uploaded itself.
   */
  Optional<Stage> finish(Target target, Optional<Marker> from, String role) {
    if (parquet == null) {
      return Optional.empty();
    }
    parquet.finish();
    try {
      out.close();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    String content = HexFormat.of().formatHex(digest.digest(role.getBytes(UTF_8)), 0, NAME_BYTES);
    return Optional.of(new Stage(target.stageName(from, content), rows, columns));
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    if (parquet != null) {
      parquet.close();
    }
    if (path != null) {
      JobFailures.cleanUp(() -> Files.deleteIfExists(path));
      JobFailures.cleanUp(out::close);
    }
  }

  /** Those of runs that were killed. */
  private static void deleteAbandoned() {
    long oldest = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
    File[] files =
        new File(System.getProperty("java.io.tmpdir"))
            .listFiles((folder, name) -> name.startsWith(PREFIX) && name.endsWith(".parquet"));
    Stream.ofNullable(files)
        .flatMap(Stream::of)
        .filter(file -> file.lastModified() < oldest)
        .forEach(File::delete);
  }

  private static SkipprException cannotWrite(IOException cause) {
    return IoFailures.cannot("write a file in " + System.getProperty("java.io.tmpdir"), cause);
  }
}
