package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.Config;
import dev.skipprflink.config.Doctor;
import dev.skipprflink.submitter.output.JsonText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    List<Check> checks = Doctor.check(config, config.selectedPipeline(pipeline.name));
    boolean ok = checks.stream().allMatch(Check::ok);
    invocation.terminal().println(format == Format.JSON ? json(ok, checks) : text(ok, checks));
    return ok ? ExitCodes.OK : ExitCodes.FAILURE;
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
