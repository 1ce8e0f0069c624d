package dev.skipprflink.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A server that a test has started on loopback. It ends, and its folder goes, when the JVM does.
 */
public final class ServerProcess implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

  private final Process process;
  private final Path output;

  /** It gets these variables, and no others but PATH. Its output goes to a file in the folder. */
  public ServerProcess(Path folder, List<String> command, Map<String, String> variables) {
    try {
      output = Files.createTempFile(folder, "output", ".txt");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile());
      builder.environment().keySet().retainAll(Set.of("PATH"));
      builder.environment().put("HOME", folder.toString());
      builder.environment().put("TMPDIR", folder.toString());
      builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
      builder.environment().putAll(variables);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Scratch.beforeDeleting(this::close);
  }

  /** Where {@code tools/server} has installed the program. The test is skipped if it cannot. */
  public static Path install(String name) {
    Path script = Path.of(System.getProperty("project.root"), "tools", "server");
    try {
      Process installer =
          new ProcessBuilder(script.toString(), name)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      String prefix = new String(installer.getInputStream().readAllBytes(), UTF_8).strip();
      assumeTrue(installer.waitFor() == 0, "tools/server could not install " + name);
      return Path.of(prefix);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until a GET of this URL is answered with 200. */
  public ServerProcess awaitReady(String url) {
    return awaitReady(() -> answers(url));
  }

  public ServerProcess awaitReady(BooleanSupplier ready) {
    long start = System.nanoTime();
    while (!ready.getAsBoolean()) {
      if (!process.isAlive() || System.nanoTime() - start > START_TIMEOUT.toNanos()) {
        throw new IllegalStateException("The server did not start:\n" + output());
      }
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    return this;
  }

  public String output() {
    try {
      return new String(Files.readAllBytes(output), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public long pid() {
    return process.pid();
  }

  /** Waits for it to end by itself, and returns its exit code. */
  public int awaitExit() {
    process.onExit().completeOnTimeout(process, START_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
    if (process.isAlive()) {
      throw new IllegalStateException("The process did not end:\n" + output());
    }
    return process.exitValue();
  }

  /** As kill does: it may clean up first. */
  public void terminate() {
    process.destroy();
    awaitExit();
  }

  /** As kill -9 does. */
  @Override
  public void close() {
    if (process.isAlive()) {
      process.destroyForcibly().onExit().join();
      Path.of("/tmp/.java_pid" + pid()).toFile().delete(); // The socket, if jcmd has asked it.
    }
  }

  private static boolean answers(String url) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(url).toURL().openConnection(java.net.Proxy.NO_PROXY);
      connection.setReadTimeout(5000);
      try {
        return connection.getResponseCode() == 200;
      } finally {
        connection.disconnect();
      }
    } catch (IOException e) {
      return false;
    }
  }
}
