package dev.skipprflink.submitter.application;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.servers.FlinkCluster;
import dev.skipprflink.servers.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What jobs leave in the processes of a cluster. */
public final class EndedJobs {
  private static final Pattern JOB_THREAD =
      Pattern.compile(
          "at dev.skipprflink|\"(iceberg|auth-session|pin-|tables|upkeep|enumerator-|sdk-|idle-connection)");

  /** Java 17's code for records remembers the last class that it made equals or hashCode for. */
  private static final int KEPT_BY_JAVA = 2;

  private EndedJobs() {}

  /** No class, thread or batch, of all jobs that the cluster has run so far. */
  public static void assertNothingIsLeftOn(FlinkCluster cluster) {
    List<ServerProcess> processes = new ArrayList<>(cluster.taskManagers());
    processes.add(cluster.jobManager());
    for (ServerProcess process : processes) {
      // It would end by itself, two minutes later.
      assertThat(jcmd(process, "Thread.print")).doesNotContain("response-input-stream-timeout");
      Site.await(cluster, () -> !JOB_THREAD.matcher(jcmd(process, "Thread.print")).find());
      assertThat(jcmd(process, "GC.class_histogram").lines())
          .as("drivers that are registered with DriverManager")
          .noneMatch(line -> line.contains(" java.sql.DriverInfo "));
      Site.await(cluster, () -> jobClassLoaders(process) <= KEPT_BY_JAVA);
    }
    assertThat(cluster.logs()).doesNotContain("has leaked", "will stay in memory");
  }

  /** The histogram is of what a full collection leaves. */
  private static int jobClassLoaders(ServerProcess process) {
    return Pattern.compile("(\\d+) +\\d+ +org.apache.flink.util.ChildFirstClassLoader\\s")
        .matcher(jcmd(process, "GC.class_histogram"))
        .results()
        .mapToInt(line -> Integer.parseInt(line.group(1)))
        .sum();
  }

  private static String jcmd(ServerProcess process, String command) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try (InputStream out =
        new ProcessBuilder(jcmd, Long.toString(process.pid()), command).start().getInputStream()) {
      String answer = new String(out.readAllBytes(), UTF_8);
      assertThat(answer).contains("org.apache.flink.");
      return answer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
