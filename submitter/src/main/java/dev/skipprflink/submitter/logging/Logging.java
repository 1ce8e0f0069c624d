package dev.skipprflink.submitter.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.Announcements;
import dev.skipprflink.job.io.RootCause;
import dev.skipprflink.submitter.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Where log lines go. The terminal gets our warnings, each once, or what {@code --log} asks for.
 * The day's file gets our notes, the libraries' warnings, and the stack traces.
 */
public final class Logging extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private static final String OURS = "dev.skipprflink";

  /** At finer levels these print requests and replies, with the tokens and keys in them. */
  private static final List<String> HTTP_LIBRARIES =
      List.of(
          "com.azure",
          "io.grpc",
          "io.netty",
          "net.snowflake",
          "org.apache.hc",
          "org.apache.http",
          "org.apache.iceberg.shaded.org.apache.hc",
          "reactor",
          "software.amazon.awssdk.auth",
          "software.amazon.awssdk.http.auth");

  /** At finer levels these print their settings, connection strings and rows, and much of each. */
  private static final List<String> SOURCE_CLIENTS =
      List.of(
          "io.debezium",
          "org.apache.flink.cdc",
          "org.apache.flink.connector.kafka",
          "org.apache.kafka",
          "org.postgresql",
          "com.mysql",
          "MySQL",
          "com.github.shyiko",
          "com.zaxxer.hikari");

  private static final int MAX_REMEMBERED_WARNINGS = 10_000;

  private final Terminal terminal;
  private final Optional<LogLevel> requested;
  private final Set<String> warned = new HashSet<>();
  private Path folder;

  private Logging(Terminal terminal, Optional<LogLevel> requested, Path home) {
    this.terminal = terminal;
    this.requested = requested;
    this.folder = home.resolve("logs");
  }

  /** Takes over all logging of the process. The file is in {@code logs} under {@code home}. */
  public static Logging install(Terminal terminal, Optional<LogLevel> requested, Path home) {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    Logging logging = new Logging(terminal, requested, home);
    logging.setContext(context);
    logging.start();
    ch.qos.logback.classic.Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(logging);
    root.setLevel(finer(Level.WARN, requested.map(LogLevel::libraries)));
    context.getLogger(OURS).setLevel(finer(Level.INFO, requested.map(LogLevel::ours)));
    // Flink warns at every start that its dashboard, which is not served, has no log file to show.
    context.getLogger("org.apache.flink.runtime.webmonitor.WebMonitorUtils").setLevel(Level.ERROR);
    HTTP_LIBRARIES.forEach(name -> context.getLogger(name).setLevel(Level.WARN));
    SOURCE_CLIENTS.forEach(name -> context.getLogger(name).setLevel(Level.WARN));
    // Database drivers log through the JDK, which would print straight to standard error.
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    return logging;
  }

  /** Gives the process's logging back, switched off. */
  @Override
  public void close() {
    LoggerContext loggers = (LoggerContext) getContext();
    loggers.getLogger(OURS).setLevel(null);
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).detachAppender(this);
  }

  public synchronized void moveTo(Path home) {
    folder = home.resolve("logs");
  }

  public synchronized Path file() {
    return folder.resolve("skipprd." + LocalDate.now(ZoneOffset.UTC) + ".log");
  }

  /** The failure in words for the user. Those for a bug name the file. */
  public String describe(Throwable failure) {
    if (failure instanceof SkipprException) {
      return failure.getMessage();
    }
    Throwable root = RootCause.of(failure);
    if (root.toString().contains(OutOfMemoryError.class.getName())) {
      return "Out of memory. Give Java more, for example with SKIPPRD_JAVA_OPTS=-Xmx4g; nothing committed is lost.";
    }
    return "Unexpected failure: "
        + root
        + ". This is a bug; please report it with "
        + file()
        + ". Nothing committed is lost.";
  }

  /** From now on, each warning is shown once more. */
  public synchronized void forgetWarnings() {
    warned.clear();
  }

  /** Notes a failure in the file only, since the user is told of it in other words. */
  public synchronized void record(String message, Throwable failure) {
    write(
        Instant.now()
            + " ERROR "
            + message
            + "\n"
            + ThrowableProxyUtil.asString(new ThrowableProxy(failure)));
  }

  @Override
  protected void append(ILoggingEvent event) {
    boolean ours = event.getLoggerName().startsWith(OURS);
    // A name with a line break in it must not pass for a log line of its own.
    String message = String.valueOf(event.getFormattedMessage()).replace("\n", "\\n");
    // A client whose server is down warns at each try.
    if ((ours || SOURCE_CLIENTS.stream().anyMatch(event.getLoggerName()::startsWith))
        && event.getLevel().equals(Level.WARN)
        && isRepeat(message)) {
      return;
    }
    String line =
        event.getInstant()
            + " "
            + event.getLevel()
            + " "
            + (ours ? "" : event.getLoggerName() + ": ")
            + message;
    String trace =
        event.getThrowableProxy() == null
            ? ""
            : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy());
    write(line + trace);

    if (requested.isEmpty()) {
      if (ours && event.getLevel().isGreaterOrEqual(Level.WARN)) {
        terminal.printError("[skippr] warning: " + message);
      } else if (event.getMarkerList() != null
          && event.getMarkerList().contains(Announcements.MARKER)) {
        terminal.printError("[skippr] " + message);
      }
    } else if (event
        .getLevel()
        .isGreaterOrEqual(ours ? requested.get().ours() : requested.get().libraries())) {
      terminal.printError(requested.get().libraries().equals(Level.OFF) ? line : line + trace);
    }
  }

  private boolean isRepeat(String warning) {
    if (warned.size() == MAX_REMEMBERED_WARNINGS) {
      warned.clear();
    }
    return !warned.add(warning);
  }

  /** A log file that cannot be written is no reason to stop a load. */
  private void write(String text) {
    try {
      Files.createDirectories(folder);
      Files.write(
          file(),
          (Terminal.printable(text) + "\n").getBytes(UTF_8),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      addWarn("Cannot write " + file(), e);
    }
  }

  private static Level finer(Level floor, Optional<Level> requested) {
    return requested.filter(floor::isGreaterOrEqual).orElse(floor);
  }
}
