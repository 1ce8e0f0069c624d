package dev.skipprflink.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A working directory with config files in it, and a few connectors to load them with. */
final class Project {
  static final String MINIMAL =
      """
      pipelines:
        parcels:
          data_source: data_sources.scans
      data_sources:
        scans:
          File:
            path: ./scans
      """;

  record FileSource(@Setting(description = "A file or folder.") String path)
      implements ConnectorSettings {}

  record Lake(
      @Setting(description = "Root of the tables.") String warehouse,
      @Setting(description = "Namespace.", defaultValue = "default") String tableNamespace)
      implements ConnectorSettings {
    @Override
    public void check(BiConsumer<String, String> problem) {
      if (warehouse.startsWith("ftp:")) {
        problem.accept("warehouse", "cannot use " + warehouse);
      }
    }

    @Override
    public Optional<String> exclusiveTarget() {
      return Optional.of(warehouse + "/" + tableNamespace);
    }

    @Override
    public Optional<String> unsupported() {
      return warehouse.startsWith("s3:") ? Optional.of("an s3:// warehouse") : Optional.empty();
    }
  }

  record Auth(
      @Setting(
              description = "Scheme.",
              choices = {"basic", "bearer"})
          String strategy,
      @Setting(description = "Token.") Secret token) {}

  record Api(
      @Setting(description = "Port.", defaultValue = "80", min = 1, max = 65535) int port,
      @Setting(description = "Password.") Optional<Secret> password,
      @Setting(description = "Size.") Optional<Long> s3PartBytes,
      @Setting(description = "Retry.", defaultValue = "true", inert = true) boolean retry,
      @Setting(description = "Tables.", defaultValue = "[]") List<String> tables,
      @Setting(description = "Headers.", defaultValue = "{}") Map<String, String> headers,
      @Setting(description = "Sign-in.") Optional<Auth> auth)
      implements ConnectorSettings {}

  static final List<ConnectorType> CONNECTORS =
      List.of(
          new ConnectorType(Role.SOURCE, "File", FileSource.class),
          new ConnectorType(Role.SOURCE, "HttpClient", Api.class),
          new ConnectorType(Role.SINK, "Duckdb", Lake.class),
          new ConnectorType(Role.SINK, "SkipprLake", Lake.class));

  private final Path directory;
  private final Map<String, String> shell = new HashMap<>();
  private Overrides flags = Overrides.NONE;

  Project(Path directory) {
    this.directory = directory;
  }

  static String withPipelineKey(String line) {
    return MINIMAL.replace("data_sources:\n", "    " + line + "\ndata_sources:\n");
  }

  static String withSource(String entry) {
    return MINIMAL.replace("File:\n      path: ./scans", entry);
  }

  Project yaml(String text) {
    return file("skippr.yml", text);
  }

  Project file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  Project file(String name, byte[] bytes) {
    try {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.write(directory.resolve(name), bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Project variable(String name, String value) {
    shell.put(name, value);
    return this;
  }

  Project flags(Overrides flags) {
    this.flags = flags;
    return this;
  }

  Config load() {
    return ConfigLoader.load(directory, Environment.of(shell), flags, CONNECTORS);
  }

  PipelineConfig parcels() {
    return load().pipeline("parcels");
  }

  /** The problems that fail the load. */
  List<String> errors() {
    return lines(catchThrowableOfType(ConfigException.class, this::load));
  }

  /** The problems that stop one pipeline of a configuration that loads. */
  List<String> breaches(String pipeline) {
    Config config = load();
    return lines(catchThrowableOfType(ConfigException.class, () -> config.pipeline(pipeline)));
  }

  private static List<String> lines(ConfigException failure) {
    return failure == null
        ? List.of()
        : failure.problems().stream().map(Problem::toString).toList();
  }
}
