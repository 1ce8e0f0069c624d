package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.Config;
import dev.skipprflink.config.Doctor;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.submitter.output.JsonText;
import dev.skipprflink.submitter.run.TransformChecks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = "Check the config, without opening a connection.",
    sortOptions = false)
final class DoctorCommand implements Action {
  private enum Format {
    TEXT,
    JSON
  }

  @Mixin PipelineOption pipeline;

  @Option(names = "--output", paramLabel = "<format>", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Override
  public int run(Invocation invocation) {
    Config config = invocation.config();
    Optional<String> selected = config.selectedPipeline(pipeline.name);
    List<Check> checks = Doctor.check(config, selected, name -> opsChecks(invocation, name));
    boolean ok = checks.stream().allMatch(Check::ok);
    invocation.terminal().println(format == Format.JSON ? json(ok, checks) : text(ok, checks));
    return ok ? ExitCodes.OK : ExitCodes.FAILURE;
  }

  /** Ops are held against the saved schema, if there is one. */
  private static List<Check> opsChecks(Invocation invocation, String name) {
    if (invocation.config().pipeline(name).transform().ops().isEmpty()) {
      return List.of();
    }
    try {
      TransformChecks.checkOps(invocation.pipeline(name));
      return List.of(new Check(true, "pipeline '" + name + "': ops compile", Optional.empty()));
    } catch (SkipprException e) {
      return List.of(
          new Check(false, "pipeline '" + name + "': " + e.getMessage(), Optional.empty()));
    }
  }

  private static String text(boolean ok, List<Check> checks) {
    StringBuilder text = new StringBuilder();
    for (Check check : checks) {
      text.append(check.ok() ? "  [ok] " : "  [FAIL] ").append(check.message()).append('\n');
    }
    return text + (ok ? "\nAll checks passed." : "\nSome checks failed.");
  }

  private static String json(boolean ok, List<Check> checks) {
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("ok", ok);
    report.put("checks", checks.stream().map(DoctorCommand::fields).toList());
    return JsonText.of(report);
  }

  private static Map<String, Object> fields(Check check) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("ok", check.ok());
    fields.put("severity", check.severity());
    fields.put("message", check.message());
    check.suggestedFix().ifPresent(fix -> fields.put("suggested_fix_command", fix));
    return fields;
  }
}
