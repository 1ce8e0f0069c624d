package dev.skipprflink.submitter.cli;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.Config;
import dev.skipprflink.sql.SqlSession;
import dev.skipprflink.sql.ddl.Migrations;
import dev.skipprflink.submitter.logging.Logging;
import dev.skipprflink.submitter.run.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The commands for one pipeline, in a process that outlives them. A failure is thrown, not printed.
 */
public final class HostedCommands {
  private final Invocation invocation;
  private final String pipeline;

  public HostedCommands(Shell shell, Logging logging, Config config, String pipeline) {
    this.invocation = new Invocation(shell, logging, config);
    this.pipeline = pipeline;
  }

  /**
   * Runs a command line, whose events pass through {@code watch}. False if the line makes no sense,
   * which standard error explains.
   */
  public boolean run(List<String> words, UnaryOperator<Events> watch) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    int exitCode =
        Skipprd.run(
            invocation.shell(),
            (flags, action) -> invocation.runHosted(action, watch, failure::set),
            Stream.concat(words.stream(), Stream.of("--pipeline=" + pipeline))
                .toArray(String[]::new));
    if (failure.get() != null) {
      throw failure.get() instanceof RuntimeException known
          ? known
          : new IllegalStateException(failure.get());
    }
    return exitCode != ExitCodes.USAGE;
  }

  /** The ids of the files that were applied, or of the one that was undone. */
  public List<String> migrate(boolean down) {
    Migrations files = MigrateCommand.files(invocation);
    if (down) {
      return files.down(invocation.pipeline(pipeline)).stream().toList();
    }
    List<String> applied = new ArrayList<>();
    files.up(invocation.pipeline(pipeline), applied::add);
    return applied;
  }

  /** It knows this pipeline alone. */
  public SqlSession sql() {
    return new SqlSession(List.of(pipeline), invocation::pipeline, FlinkProfiles.local())
        .with(new SavedSchemas(invocation));
  }
}
