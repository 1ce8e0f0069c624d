package dev.skipprflink.sql.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells a script where the endpoints listen. It appears whole, and goes when the server stops. */
public final class ReadyFile implements AutoCloseable {
  private final Path file;

  public ReadyFile(Path file, String restUrl, String flightUrl) {
    this(file, "{\"rest\":\"" + restUrl + "\",\"flight\":\"" + flightUrl + "\"}");
  }

  /** A URL of a {@link BindAddress} needs no escape in JSON. */
  public ReadyFile(Path file, String json) {
    this.file = file.toAbsolutePath();
    try {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        throw new SkipprException(
            "--ready-file " + file + " is not a plain file. Give another path.");
      }
      DurableFiles.createDirectories(this.file.getParent());
      DurableFiles.replace(this.file, (json + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw IoFailures.cannot("write --ready-file " + file, e);
    }
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw IoFailures.cannot("remove --ready-file " + file, e);
    }
  }
}
