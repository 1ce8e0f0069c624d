package dev.skipprflink.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reports on a loaded configuration. It opens no connection and reads no data. */
public final class Doctor {
  private static final Pattern SHELL_WORD = Pattern.compile("\\w[\\w-]*");

  private Doctor() {}

  /**
   * Checks the whole configuration, or only what the named pipeline uses. {@code more} adds checks
   * for each pipeline that can run.
   */
  public static List<Check> check(
      Config config, Optional<String> pipeline, Function<String, List<Check>> more) {
    Findings findings = config.findings();
    List<Check> checks = new ArrayList<>(sections(findings));
    if (pipeline.isPresent() && !findings.pipelines().containsKey(pipeline.get())) {
      checks.add(notFound(config, pipeline.get()));
      return List.copyOf(checks);
    }

    List<String> names = pipeline.map(List::of).orElseGet(config::pipelineNames);
    Set<Problem> unreported = new LinkedHashSet<>(findings.problems());
    for (String name : names) {
      Findings.Verdict verdict = findings.pipelines().get(name);
      String subject = Wording.printable("pipeline '" + name + "'");
      if (verdict.runnable().isPresent()) {
        boolean hasSink = verdict.runnable().get().sink().isPresent();
        checks.add(Check.passed(subject + (hasSink ? " (source+sink)" : " (source, WAL-only)")));
        checks.addAll(more.apply(name));
      }
      for (Problem problem : verdict.problems()) {
        checks.add(Check.failed(subject + ": " + problem));
        unreported.remove(problem);
      }
    }
    if (pipeline.isEmpty()) {
      unreported.forEach(problem -> checks.add(Check.failed(problem.toString())));
    }
    Check storage = Check.passed("skipprd_el_storage_mode=" + findings.storageMode());
    checks.addAll(Collections.nCopies(names.size(), storage));
    return List.copyOf(checks);
  }

  private static List<Check> sections(Findings findings) {
    int pipelines = findings.pipelines().size();
    return List.of(
        pipelines > 0
            ? Check.passed(pipelines + " pipeline(s) configured")
            : Check.failed("no pipelines configured"),
        findings.hasSources()
            ? Check.passed("data_sources configured")
            : Check.failed("data_sources is empty"),
        Check.passed(
            findings.hasSinks()
                ? "data_sinks configured (optional)"
                : "no data_sink; WAL is the dataset"));
  }

  private static Check notFound(Config config, String name) {
    Optional<String> fix =
        Nearest.to(name, config.pipelineNames())
            .filter(SHELL_WORD.asMatchPredicate())
            .map(near -> "skipprd doctor --pipeline " + near);
    return new Check(false, config.notFound(name), fix);
  }
}
