package dev.skipprflink.config;

import dev.skipprflink.config.document.Documents;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds, parses and validates the configuration. */
public final class ConfigLoader {
  static final List<String> ROOT_KEYS =
      List.of(
          "skippr",
          "pipelines",
          "data_sources",
          "data_sinks",
          "deadletter_sinks",
          "schema_sinks",
          "dbt",
          "vector_sources");

  private final Path workingDirectory;
  private final Problems problems = new Problems();
  private final List<String> warnings = new ArrayList<>();

  private ConfigLoader(Path workingDirectory) {
    this.workingDirectory = workingDirectory;
  }

  /**
   * Loads the configuration; with no file it is empty. A broken rule or a feature that is not built
   * does not fail the load, but only the pipelines that it concerns.
   *
   * @param connectors the connectors that are built
   * @throws ConfigException on bad syntax, an unknown key, a bad value or a missing variable; it
   *     lists every problem found
   */
  public static Config load(
      Path workingDirectory, Environment shell, Overrides flags, List<ConnectorType> connectors) {
    return new ConfigLoader(workingDirectory.toAbsolutePath()).load(shell, flags, connectors);
  }

  /** Every problem of a file that is about to be written. A pipeline may lack its source. */
  static List<Problem> review(
      Path workingDirectory,
      Path envFolder,
      Site root,
      Environment shell,
      List<ConnectorType> connectors) {
    ConfigLoader loader = new ConfigLoader(workingDirectory);
    Environment environment = EnvFiles.apply(envFolder, shell, loader.problems, loader.warnings);
    loader
        .examine(root, Variables.forDraft(environment), connectors)
        .problems()
        .forEach(loader.problems::add);
    return loader.problems.inFileOrder();
  }

  /**
   * Only the references that this pipeline needs are resolved, so others may not be able to run.
   */
  static Config loadFor(
      String pipeline,
      Path workingDirectory,
      Optional<Path> file,
      Site root,
      Environment environment,
      List<ConnectorType> connectors) {
    Variables all = new Variables(environment, Overrides.NONE);
    return new ConfigLoader(workingDirectory)
        .config(
            file,
            root,
            environment,
            all.within(pipeline, PipelineScope.of(pipeline, root, all)),
            connectors);
  }

  private Config load(Environment shell, Overrides flags, List<ConnectorType> connectors) {
    Optional<Path> file = ConfigFinder.find(workingDirectory, shell, flags.configFile(), warnings);
    Path directory = file.map(Path::getParent).orElse(workingDirectory);
    Environment environment = EnvFiles.apply(directory, shell, problems, warnings);
    Site root =
        file.isPresent() ? parse(file.get()) : Site.absent(new Place("no config file", 0, ""));
    return config(file, root, environment, new Variables(environment, flags), connectors);
  }

  private Config config(
      Optional<Path> file,
      Site root,
      Environment environment,
      Variables variables,
      List<ConnectorType> connectors) {
    Findings findings = examine(root, variables, connectors);
    if (!problems.isEmpty()) {
      for (Problem breach : findings.problems()) {
        problems.add(breach);
      }
      throw ConfigException.invalid(file, problems.inFileOrder());
    }
    return new Config(file, environment, findings, warnings);
  }

  private Site parse(Path file) {
    String name = Objects.requireNonNullElse(file.getFileName(), file).toString();
    try {
      TextFile content = TextFile.read(file);
      if (content.guessedEncoding()) {
        warnings.add(new Problem(new Place(name, 0, ""), TextFile.GUESSED_ENCODING).toString());
      }
      return Site.root(Documents.parse(name, content.text()), name);
    } catch (SyntaxException e) {
      problems.add(new Place(name, e.line(), ""), e.getMessage());
      throw ConfigException.invalid(Optional.of(file), problems.inFileOrder());
    }
  }

  private Findings examine(Site root, Variables variables, List<ConnectorType> connectors) {
    problems.expectMap(root);
    problems.unknownKeys(root, ROOT_KEYS);
    DuplicateKeys.report(root, problems);
    variables.reportUnresolved(root, problems);

    Bound<EngineSettings> engine =
        Binder.bind(EngineSettings.class, root.member("skippr"), variables, problems);
    Bound<RunSettings> run =
        Binder.bind(RunSettings.class, Site.absent(root.place()), variables, problems);
    Entries entries = new Entries(root, connectors, variables, problems);
    SinkRules.apply(entries);
    warnings.addAll(variables.ignored());
    List<Problem> ofEveryPipeline = NotBuiltYet.inEveryPipeline(run);
    StorageConfig storage = StorageReader.read(engine, run, ofEveryPipeline);
    PipelineReader.Shared shared =
        new PipelineReader.Shared(
            workingDirectory,
            engine.value().map(EngineSettings::workspace),
            storage,
            run.value().map(RunSettings::schemaAutoApprove).orElse(true),
            entries,
            ofEveryPipeline);
    Map<String, Findings.Verdict> pipelines =
        new PipelineReader(shared, variables, problems).read(root.member("pipelines"));

    Set<Problem> breaches = new LinkedHashSet<>(shared.breaches());
    for (ConnectorEntry entry : entries.in(Section.values())) {
      breaches.addAll(entry.breaches());
    }
    for (Findings.Verdict verdict : pipelines.values()) {
      breaches.addAll(verdict.problems());
    }
    return new Findings(
        pipelines,
        !entries.in(Section.DATA_SOURCES).isEmpty(),
        !entries.in(Section.DATA_SINKS).isEmpty(),
        List.copyOf(breaches),
        storageMode(engine));
  }

  private String storageMode(Bound<EngineSettings> engine) {
    if (engine.value().isEmpty()) {
      return "";
    }
    if (!engine.value().get().fallsBackToLocal()) {
      return engine.value().get().skipprdElStorageMode();
    }
    if (engine.given().containsKey(EngineSettings.STORAGE_MODE_KEY)) {
      warnings.add("storage mode s3 has no skippr_s3_bucket, so schemas stay local");
    }
    return "s3 (no bucket is set, so schemas stay local)";
  }
}
