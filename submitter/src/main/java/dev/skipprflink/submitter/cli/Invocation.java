package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Config;
import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Connectors;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.io.RowOutput;
import dev.skipprflink.submitter.logging.LogLevel;
import dev.skipprflink.submitter.logging.Logging;
import dev.skipprflink.submitter.output.OutputMode;
import dev.skipprflink.submitter.output.Terminal;
import dev.skipprflink.submitter.run.AlreadyRunningException;
import dev.skipprflink.submitter.run.Events;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a command: its config and logging, and the one place where failures are worded. */
final class Invocation {
  private static final Logger LOG = LoggerFactory.getLogger(Invocation.class);

  private final Shell shell;
  private final boolean logsToTerminal;
  private final Logging logging;
  private final Connectors connectors = new Connectors();
  private Config config;
  private UnaryOperator<Events> watcher = UnaryOperator.identity();

  /** If set, it takes the failures in place of the terminal. */
  private Consumer<Throwable> host;

  Invocation(Shell shell, Optional<LogLevel> level) {
    this.shell = shell;
    this.logsToTerminal = level.isPresent();
    this.logging = Logging.install(shell.terminal(), level, logHome(shell.environment()));
  }

  /** For a process that outlives its commands, and has loaded the config. */
  Invocation(Shell shell, Logging logging, Config config) {
    this.shell = shell;
    this.logsToTerminal = false;
    this.logging = logging;
    this.config = config;
    logging.moveTo(logHome(config.environment()));
  }

  /** Runs the action with its events passed through {@code watch}, and hands over its failures. */
  int runHosted(Action action, UnaryOperator<Events> watch, Consumer<Throwable> failures) {
    watcher = watch;
    host = failures;
    return action.run(this);
  }

  int run(Overrides flags, Action action) {
    String prefix = "[skippr] config failed: ";
    try {
      if (action.needsConfig()) {
        config =
            ConfigLoader.load(
                shell.workingDirectory(), shell.environment(), flags, connectors.types());
        logging.moveTo(logHome(config.environment()));
        config.warnings().forEach(warning -> LOG.warn("{}", warning));
      }
      prefix = action.failurePrefix();
      return action.run(this);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return fail(prefix, e);
    } finally {
      logging.close();
    }
  }

  /** Tells the user of the failure, and returns the exit code for it. */
  int fail(String prefix, Throwable failure) {
    if (host != null) {
      host.accept(failure);
      return ExitCodes.FAILURE;
    }
    logging.record("The command did not complete cleanly", failure);
    terminal().printError(prefix + describe(failure));
    return failure instanceof AlreadyRunningException
        ? ExitCodes.ALREADY_RUNNING
        : ExitCodes.FAILURE;
  }

  /** Tells the user what is wrong with the command line, and returns the exit code for that. */
  int misused(String mistake) {
    terminal().printError("[skippr] " + mistake);
    return ExitCodes.USAGE;
  }

  String describe(Throwable failure) {
    return logging.describe(failure);
  }

  Config config() {
    return config;
  }

  Shell shell() {
    return shell;
  }

  List<ConnectorType> connectorTypes() {
    return connectors.types();
  }

  Terminal terminal() {
    return shell.terminal();
  }

  BooleanSupplier catchStopSignals() {
    BooleanSupplier signalled = shell.stopSignals().get();
    AtomicBoolean seen = new AtomicBoolean();
    return () -> {
      if (signalled.getAsBoolean() && !seen.getAndSet(true)) {
        terminal()
            .hint("Stopping once what was read is committed. Press Ctrl-C again to stop now.");
      }
      return seen.get();
    };
  }

  /** If one of the pipelines prints its rows, all else goes to standard error from now on. */
  void leaveOutputToRows(List<String> pipelines) {
    if (pipelines.stream().anyMatch(this::printsRows)) {
      terminal().leaveOutputToRows();
    }
  }

  private boolean printsRows(String pipeline) {
    try {
      return config.pipeline(pipeline).printsRows();
    } catch (SkipprException reportedInItsTurn) {
      return false;
    }
  }

  Events events(OutputMode mode, String pipeline) {
    return watcher.apply(mode.events(pipeline, terminal(), !logsToTerminal));
  }

  Pipeline pipeline(String name) {
    Pipeline pipeline = connectors.bind(config, name, shell.workingDirectory());
    if (config.pipeline(name).printsRows()) {
      RowOutput.use(pipeline.log().describe(), terminal().rows());
    }
    return pipeline;
  }

  Pipeline pipelineWithSecrets(String name) {
    return connectors.bindWithSecrets(config, name, shell.workingDirectory());
  }

  /** The pipeline that the flag or PIPELINE_NAME names, or else all of them. */
  List<String> pipelineNames(Optional<String> flag) {
    List<String> names =
        config.selectedPipeline(flag).map(List::of).orElseGet(config::pipelineNames);
    if (names.isEmpty()) {
      throw new SkipprException(
          config
              .file()
              .map(file -> "No pipeline is defined in " + file + ". Add one under 'pipelines'.")
              .orElse(
                  "No pipeline is defined: there is no skippr.yml in the working directory. Create one, or pass --config."));
    }
    return names;
  }

  /** Runs the step for each pipeline, also after one has failed, and returns the exit code. */
  int forEach(List<String> pipelines, Consumer<String> step) {
    int exitCode = ExitCodes.OK;
    for (String name : pipelines) {
      exitCode = worse(exitCode, attempt(name, pipelines, step));
    }
    return exitCode;
  }

  /** Pipelines that never end cannot take turns. One that fails leaves the others running. */
  int sideBySide(List<String> names, Consumer<String> sync) {
    ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("sync"));
    try {
      List<CompletableFuture<Integer>> runs =
          names.stream()
              .map(name -> CompletableFuture.supplyAsync(() -> attempt(name, names, sync), threads))
              .toList();
      return runs.stream().map(CompletableFuture::join).reduce(ExitCodes.OK, Invocation::worse);
    } finally {
      threads.shutdown();
    }
  }

  /** A step for one pipeline, whose failure is also its last event. */
  Consumer<String> reporting(OutputMode mode, BiConsumer<String, Events> step) {
    return name -> {
      Events events = events(mode, name);
      try {
        step.accept(name, events);
      } catch (RuntimeException e) {
        events.syncFailed(describe(e));
        throw e;
      }
    };
  }

  /** Runs the step for one of the pipelines. A failure names it if there are others. */
  int attempt(String name, List<String> pipelines, Consumer<String> step) {
    try {
      step.accept(name);
      return ExitCodes.OK;
    } catch (RuntimeException e) {
      return fail("[skippr] " + (pipelines.size() > 1 ? name + ": " : ""), e);
    }
  }

  /** A real failure must not hide behind "already running". */
  static int worse(int a, int b) {
    return a == ExitCodes.FAILURE || b == ExitCodes.OK ? a : b;
  }

  private Path logHome(Environment environment) {
    return shell.workingDirectory().resolve(environment.get("DATA_DIR").orElse(""));
  }
}
