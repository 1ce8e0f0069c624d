package dev.skipprflink.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Changes a YAML config file, once the result has been validated. It keeps the file's layout. */
public final class ConfigWriter {
  /**
   * What a save did.
   *
   * @param warnings valid settings in the file that are not supported yet
   */
  public record Saved(boolean created, boolean changed, List<String> warnings) {}

  private final Path file;
  private final ConfigMerge merge;

  /** Writes the named file, or else the one that other commands find, or else a new skippr.yml. */
  public ConfigWriter(
      Path workingDirectory,
      Environment shell,
      Optional<Path> named,
      List<ConnectorType> connectors) {
    Path directory = workingDirectory.toAbsolutePath();
    this.file = ConfigFinder.toWrite(directory, shell, named);
    String name = String.valueOf(file.getFileName());
    this.merge = new ConfigMerge(directory, shell, connectors, Optional.of(file), name);
    if (!name.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml")) {
      throw new SkipprException(
          "'"
              + file
              + "' is not a YAML (.yml / .yaml) file, and only those are written. Edit it by hand, or pass --config skippr.yml.");
    }
  }

  public Path file() {
    return file;
  }

  /**
   * Applies the change to the file as it is now. The change runs again if another save was first.
   *
   * @throws SkipprException if the result is not valid or cannot be written; the file is as it was
   */
  public Saved save(Consumer<Draft> change) {
    return save("", change);
  }

  /**
   * The same, but the file first takes in another YAML text: as it is written, if the file is new
   * or empty.
   */
  public Saved save(String other, Consumer<Draft> change) {
    AtomicReference<ConfigMerge.Merged> merged = new AtomicReference<>();
    try {
      SharedFile.Outcome outcome =
          SharedFile.update(
              file,
              before -> {
                merged.set(
                    before.length == 0
                        ? merge.apply(other.getBytes(UTF_8), change)
                        : merge.apply(
                            before, draft -> change.accept(draft.absorb(merge.read(other)))));
                return merged.get().content().bytes();
              });
      return new Saved(
          outcome == SharedFile.Outcome.CREATED,
          outcome != SharedFile.Outcome.UNCHANGED,
          merged.get().warnings());
    } catch (IOException e) {
      throw new SkipprException(
          "Cannot write '" + file + "': " + reason(e) + ". Nothing was changed.", e);
    }
  }

  private static String reason(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied, for the file or its folder";
    }
    return e instanceof FileSystemException failure
        ? Objects.requireNonNullElse(failure.getReason(), "its folder cannot be made")
        : e.getMessage();
  }
}
