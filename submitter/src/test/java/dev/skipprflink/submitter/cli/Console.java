package dev.skipprflink.submitter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Environment;
import dev.skipprflink.submitter.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Runs command lines inside the test's JVM, as a shell in one folder would. */
public final class Console {
  private final Path directory;
  private final Map<String, String> variables = new HashMap<>();
  private final Deque<String> answers = new ArrayDeque<>();
  private boolean interactive;
  private byte[] input = {};
  private BooleanSupplier signalled = () -> false;

  public Console(Path directory) {
    this.directory = directory;
  }

  public Console export(Map<String, String> more) {
    variables.putAll(more);
    return this;
  }

  public Console export(String name, String value) {
    variables.put(name, value);
    return this;
  }

  Console onTerminal() {
    interactive = true;
    return this;
  }

  public Console piping(byte[] bytes) {
    input = bytes;
    return this;
  }

  Console typing(String... lines) {
    answers.addAll(List.of(lines));
    return this;
  }

  public Console signalledWhen(BooleanSupplier condition) {
    signalled = condition;
    return this;
  }

  /** Runs the words of this line. */
  public Outcome run(String line) {
    return run(line.isEmpty() ? List.of() : List.of(line.split(" ", -1)));
  }

  public Outcome run(List<String> args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            interactive,
            question -> Optional.ofNullable(answers.poll()));
    int exitCode =
        Skipprd.run(
            new Shell(
                directory,
                Environment.of(variables),
                terminal,
                new Streams(new ByteArrayInputStream(input), false, interactive),
                () -> signalled),
            args.toArray(String[]::new));
    return new Outcome(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }
}
