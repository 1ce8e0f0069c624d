package dev.skipprflink.connector.iceberg.local;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Iceberg's files on a local disk. Once its stream is closed, a file survives a power cut. */
public final class LocalFileIO implements FileIO {
  private static final long serialVersionUID = 1L;
  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//(localhost)?)?(?=/)");

  @Override
  public InputFile newInputFile(String location) {
    return new LocalInputFile(location, path(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new LocalOutputFile(location, path(location));
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(path(location));
    } catch (IOException e) {
      throw IoFailures.cannot("delete " + location, e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Other writers put {@code file:} before a path; Iceberg never percent-encodes the rest. */
  private static Path path(String location) {
    Path path = Path.of(FILE_SCHEME.matcher(location).replaceFirst(""));
    if (!path.isAbsolute()) {
      throw new SkipprException(
          "Cannot use "
              + location
              + ": the files of a local table must be at absolute paths on this machine.");
    }
    return path;
  }
}
