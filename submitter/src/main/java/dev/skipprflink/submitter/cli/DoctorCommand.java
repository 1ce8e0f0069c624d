package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.Config;
import dev.skipprflink.config.Doctor;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.submitter.output.JsonText;
import dev.skipprflink.submitter.run.ConnectionChecks;
import dev.skipprflink.submitter.run.TransformChecks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = "Check the config. It opens no connection unless given --connect.",
    sortOptions = false)
final class DoctorCommand implements Action {

  @Mixin PipelineOption pipeline;

  @Option(names = "--connect", description = "Also try each source, log and sink.")
  boolean connect;

  @Mixin TimeoutOption timeout;
  @Mixin FormatOption format;

  @Override
  public int run(Invocation invocation) {
    Config config = invocation.config();
    Optional<String> selected = config.selectedPipeline(pipeline.name);
    List<String> runnable = new ArrayList<>();
    List<Check> checks =
        new ArrayList<>(
            Doctor.check(
                config,
                selected,
                name -> {
                  runnable.add(name);
                  return opsChecks(invocation, name);
                }));
    if (connect) {
      checks.addAll(connectionChecks(invocation, runnable));
    }
    boolean ok = checks.stream().allMatch(Check::ok);
    invocation.terminal().println(format.isJson() ? json(ok, checks) : text(ok, checks));
    return ok ? ExitCodes.OK : ExitCodes.FAILURE;
  }

  private List<Check> connectionChecks(Invocation invocation, List<String> names) {
    List<Check> checks = new ArrayList<>();
    ConnectionChecks connections = new ConnectionChecks(timeout.limit, invocation::describe);
    for (String name : names) {
      try {
        connections.add(invocation.config().pipeline(name), invocation.pipeline(name));
      } catch (SkipprException e) {
        checks.add(failure(name, e));
      }
    }
    checks.addAll(connections.run());
    return checks;
  }

  private static Check failure(String name, SkipprException cause) {
    return Check.failed("pipeline '" + name + "': " + cause.getMessage());
  }

  /** Ops are held against the saved schema, if there is one. */
  private static List<Check> opsChecks(Invocation invocation, String name) {
    if (invocation.config().pipeline(name).transform().ops().isEmpty()) {
      return List.of();
    }
    try {
      TransformChecks.checkOps(invocation.pipeline(name));
      return List.of(Check.passed("pipeline '" + name + "': ops compile"));
    } catch (SkipprException e) {
      return List.of(failure(name, e));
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
