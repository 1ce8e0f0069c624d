package dev.skipprflink.submitter.cli;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.QueryResult;
import dev.skipprflink.sql.SqlSession;
import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.export.ExportFormat;
import dev.skipprflink.submitter.cluster.QueryCluster;
import dev.skipprflink.submitter.prompt.Prompt;
import dev.skipprflink.submitter.prompt.ScriptInput;
import dev.skipprflink.submitter.prompt.SqlNames;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description = "Run SQL over the tables and the log as one.",
    sortOptions = false)
final class QueryCommand implements Action {

  @Option(
      names = {"-s", "--sql"},
      paramLabel = "<statement>",
      description =
          "One statement; see sql-help. Without it: a prompt, or statements on standard input.")
  Optional<String> sql = Optional.empty();

  @Option(names = "--plain", description = "Print one JSON document instead of a table.")
  boolean plain;

  @Option(
      names = "--format",
      paramLabel = "<format>",
      description = "csv, jsonl, parquet or arrow. Default with --out: by its extension.")
  Optional<ExportFormat> format = Optional.empty();

  @Option(names = "--out", paramLabel = "<file>", description = "Write the result to this file.")
  Optional<Path> out = Optional.empty();

  @Option(
      names = "--watch",
      paramLabel = "<seconds>",
      description = "Run the query again at this interval, until Ctrl-C. Ignored with --plain.")
  Optional<Integer> watch = Optional.empty();

  @Option(names = "--warmup", description = "Run the query once before the run that is timed.")
  boolean warmup;

  @Option(
      names = "--repeat",
      paramLabel = "<runs>",
      description = "Run the query this often. Only the first run is printed and timed.")
  int repeat = 1;

  @Mixin QueryClusterOption cluster = new QueryClusterOption();

  static SqlSession session(Invocation invocation) {
    return new SqlSession(
            invocation.config().pipelineNames(), invocation::pipeline, FlinkProfiles.local())
        .with(new SavedSchemas(invocation));
  }

  @Override
  public int run(Invocation invocation) {
    Optional<String> mistake = mistake().or(cluster::mistake);
    if (mistake.isPresent()) {
      return invocation.misused(mistake.get());
    }
    QueryOutput output = new QueryOutput(invocation.shell(), plain, exportFormat(), out);
    try (QueryCluster remote = cluster.connect();
        SqlSession session = remote == null ? session(invocation) : session(invocation, remote)) {
      if (sql.isEmpty()) {
        return statements(invocation, session.warm(), output);
      }
      if (runsAgain()) {
        session.warm();
      }
      if (watches()) {
        watch(invocation, session, output);
        return ExitCodes.OK;
      }
      if (Statement.parse(sql.get()) instanceof Statement.Follow) {
        stream(invocation, session, output);
        return ExitCodes.OK;
      }
      if (warmup) {
        runUnseen(session);
      }
      output.print(() -> session.execute(sql.get()));
      for (int run = 1; run < repeat; run++) {
        runUnseen(session);
      }
    }
    return ExitCodes.OK;
  }

  @Override
  public String failurePrefix() {
    return "query failed: ";
  }

  private SqlSession session(Invocation invocation, QueryCluster remote) {
    return new SqlSession(
            invocation.config().pipelineNames(),
            name -> cluster.pipeline(invocation, name),
            remote.settings())
        .with(new SavedSchemas(invocation))
        .on(remote);
  }

  private Optional<String> mistake() {
    boolean exports = format.isPresent() || out.isPresent();
    String mistake = null;
    if (repeat < 1 || (watches() && watch.get() < 1)) {
      mistake = "--watch and --repeat take a number from 1 up.";
    } else if (plain && exports) {
      mistake = "--plain is a format of its own. Leave it out, or --format and --out.";
    } else if (watches() && (exports || warmup || repeat > 1)) {
      mistake = "--watch shows tables. Leave out --format, --out, --warmup and --repeat.";
    } else if (sql.isEmpty() && (runsAgain() || out.isPresent())) {
      mistake = "--watch, --warmup, --repeat and --out need a statement. Pass it with --sql.";
    } else if (out.equals(Optional.of(Path.of("-")))) {
      mistake = "--out takes a file. For standard output, leave it out.";
    } else if (exports && exportFormat().isEmpty()) {
      mistake =
          "The name "
              + out.orElseThrow()
              + " tells no format. Add --format csv, jsonl, parquet or arrow.";
    } else if (out.isEmpty() && format.filter(chosen -> !chosen.isText()).isPresent()) {
      mistake = "--format " + Skipprd.word(format.get()) + " needs a file. Add --out <file>.";
    } else if (runsAgain() && !(Statement.parse(sql.get()) instanceof Statement.Select)) {
      mistake = "--watch, --warmup and --repeat run a statement again, so they take only a SELECT.";
    }
    return Optional.ofNullable(mistake);
  }

  private Optional<ExportFormat> exportFormat() {
    return format.or(() -> out.map(Path::toString).flatMap(ExportFormat::ofFileName));
  }

  private boolean watches() {
    return watch.isPresent() && !plain;
  }

  private boolean runsAgain() {
    return watches() || warmup || repeat > 1;
  }

  private void runUnseen(SqlSession session) {
    try (QueryResult result = session.execute(sql.orElseThrow())) {
      result.rows().forEachRemaining(row -> {});
    }
  }

  private void stream(Invocation invocation, SqlSession session, QueryOutput output) {
    BooleanSupplier signalled = invocation.shell().stopSignals().get();
    output.print(
        () -> {
          QueryResult rows = session.execute(sql.orElseThrow(), signalled);
          invocation.terminal().hint("Waiting for new rows. Press Ctrl-C to stop.");
          return rows;
        });
  }

  private void watch(Invocation invocation, SqlSession session, QueryOutput output) {
    BooleanSupplier signalled = invocation.shell().stopSignals().get();
    BooleanSupplier ended =
        () -> signalled.getAsBoolean() || invocation.terminal().rawOut().checkError();
    invocation.terminal().hint("Press Ctrl-C to stop.");
    try {
      while (!ended.getAsBoolean()) {
        long due = System.nanoTime() + TimeUnit.SECONDS.toNanos(watch.orElseThrow());
        output.print(() -> session.execute(sql.orElseThrow(), signalled));
        StopSignals.await(() -> System.nanoTime() - due >= 0 || ended.getAsBoolean());
      }
    } catch (SkipprException e) {
      if (!signalled.getAsBoolean()) {
        throw e;
      }
    }
  }

  /** At the prompt a failure ends its statement. In a script it ends the script. */
  private int statements(Invocation invocation, SqlSession session, QueryOutput output) {
    Streams streams = invocation.shell().streams();
    if (!streams.typed()) {
      ScriptInput.read(
          streams.input(), statement -> output.print(() -> session.execute(statement)));
      return ExitCodes.OK;
    }
    new Prompt(
            new SqlNames(session, invocation.config().pipelineNames()),
            invocation.shell().environment().get("HOME").map(Path::of),
            (statement, cancelled) -> output.print(() -> session.execute(statement, cancelled)),
            failure -> invocation.fail(failurePrefix(), failure))
        .run();
    return ExitCodes.OK;
  }
}
