package dev.skipprflink.submitter.engine;

import dev.skipprflink.config.Config;
import dev.skipprflink.config.ConfigWriter;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Draft;
import dev.skipprflink.config.EngineChange;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.HeldConfig;
import dev.skipprflink.config.Section;
import dev.skipprflink.submitter.output.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The calls that read, change, save and resolve a config. */
record ConfigCalls(Request request, List<ConnectorType> connectors, Call call) {
  static final Set<String> NAMES = Set.of("read", "merge", "save", "resolve");

  Object answer() {
    return switch (request.call()) {
      case "read" ->
          describe(
              HeldConfig.read(request.directory(), request.environment(), request.path("file")));
      case "merge" ->
          describe(request.config().with(this::change, request.environment(), connectors));
      case "save" -> save();
      default -> resolve();
    };
  }

  private Object save() {
    ConfigWriter writer =
        new ConfigWriter(
            request.directory(), request.environment(), request.path("file"), connectors);
    ConfigWriter.Saved saved = writer.save(request.text("yaml"), this::change);
    warn(saved.warnings());
    return describe(
        HeldConfig.read(request.directory(), request.environment(), Optional.of(writer.file())));
  }

  /** Checks that the pipeline can run, and returns the variables that it is to run with. */
  private Object resolve() {
    List<String> warnings = new ArrayList<>();
    Environment environment = request.config().environment(request.environment(), warnings);
    Config config = request.config().loadFor(request.text("pipeline"), environment, connectors);
    config.pipeline(request.text("pipeline"));
    warnings.addAll(config.warnings());
    warn(warnings);
    return environment.asMap();
  }

  private Object describe(HeldConfig.Noted noted) {
    warn(noted.warnings());
    HeldConfig config = noted.config();
    Map<String, Object> description = new HashMap<>();
    description.put("file", config.file().map(Path::toString).orElse(null));
    description.put("yaml", config.yaml());
    description.put("names", config.names());
    return description;
  }

  private void warn(List<String> warnings) {
    warnings.forEach(
        warning -> call.send("notice", "[skippr] warning: " + Terminal.printable(warning)));
  }

  private void change(Draft draft) {
    for (Request change : request.objects("changes")) {
      switch (change.text("section")) {
        case "skippr" -> draft.engine(engineChange(change));
        case "pipelines" -> draft.pipeline(change.text("name"), change.map("fields"));
        default -> changeEntry(change, draft);
      }
    }
  }

  private static EngineChange engineChange(Request change) {
    return new EngineChange(
        change.optional("workspace"),
        change.optional("tenant"),
        change.optional("storage_mode"),
        change.optional("skippr_s3_bucket"),
        change.optional("wal_s3_bucket"),
        change.optional("store_type"),
        change.optional("store_name"));
  }

  private void changeEntry(Request change, Draft draft) {
    Section section = Section.valueOf(change.text("section").toUpperCase(Locale.ROOT));
    String name = change.text("name");
    ConnectorType type =
        connectors.stream()
            .filter(each -> section.takes(each) && each.name().equals(change.text("type")))
            .findFirst()
            .orElseThrow();
    Optional<String> paired = change.optional("paired_with");
    if (paired.isPresent()) {
      draft.pair(section, name, type, change.map("fields"), paired.get());
    } else {
      draft.entry(section, name, type, change.map("fields"));
      change.optional("linked_to").ifPresent(schemaSink -> draft.link(section, name, schemaSink));
    }
  }
}
