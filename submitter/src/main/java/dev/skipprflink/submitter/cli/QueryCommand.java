package dev.skipprflink.submitter.cli;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.QueryResult;
import dev.skipprflink.sql.ResultPrinters;
import dev.skipprflink.sql.SqlSession;
import dev.skipprflink.submitter.output.Terminal;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description = "Run SQL over the tables and the log as one.",
    sortOptions = false)
final class QueryCommand implements Action {
  @Option(
      names = {"-s", "--sql"},
      paramLabel = "<statement>",
      description = "A SELECT, or RESET PIPELINE <name>.")
  Optional<String> sql = Optional.empty();

  @Option(names = "--plain", description = "Print one JSON document instead of a table.")
  boolean plain;

  @Option(names = "--watch", hidden = true)
  Optional<Integer> watch = Optional.empty();

  @Option(names = "--repeat", hidden = true)
  Optional<Integer> repeat = Optional.empty();

  @Option(names = "--warmup", hidden = true)
  boolean warmup;

  static SqlSession session(Invocation invocation) {
    return new SqlSession(
        invocation.config().pipelineNames(), invocation::pipeline, FlinkProfiles.local());
  }

  @Override
  public int run(Invocation invocation) {
    if (sql.isEmpty()) {
      throw new SkipprException(
          "The SQL prompt is not supported yet. Pass a statement with --sql.");
    }
    if (warmup || repeat.isPresent() || (watch.isPresent() && !plain)) {
      throw new SkipprException("--watch, --warmup and --repeat are not supported yet.");
    }
    long startNanos = System.nanoTime();
    Terminal terminal = invocation.terminal();
    try (QueryResult result = session(invocation).execute(sql.get())) {
      if (plain) {
        ResultPrinters.plain(result, terminal.rawOut());
      } else {
        ResultPrinters.table(result, terminal.rawOut());
        terminal.rawOut().flush();
        terminal.printError(
            String.format(
                Locale.ROOT, "Query time: %.2f seconds", (System.nanoTime() - startNanos) / 1e9));
      }
    }
    return ExitCodes.OK;
  }

  @Override
  public String failurePrefix() {
    return "query failed: ";
  }
}
