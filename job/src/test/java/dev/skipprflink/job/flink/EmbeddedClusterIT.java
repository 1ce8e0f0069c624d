package dev.skipprflink.job.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import javax.xml.stream.XMLInputFactory;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(90)
class EmbeddedClusterIT {
  private static final CompletableFuture<XMLInputFactory> PARSER = new CompletableFuture<>();
  private static final AtomicReference<Thread> MADE_BY_THE_JOB = new AtomicReference<>();

  /** The AWS SDK looks up a parser in this way, on the thread that gets an answer from S3. */
  @Test
  void aThreadThatAJobMadeCanLookUpServicesAfterTheJob() {
    StreamExecutionEnvironment job = new StreamExecutionEnvironment(onLoopback());
    job.fromData(1).map(EmbeddedClusterIT::makeThread).sinkTo(new DiscardingSink<>());
    try (EmbeddedCluster cluster = new EmbeddedCluster(onLoopback(), 1)) {
      assertThat(cluster.run(job.getStreamGraph().getJobGraph()).join().isSuccess()).isTrue();
    }

    MADE_BY_THE_JOB.get().start();
    assertThat(PARSER.join()).isNotNull();
  }

  @Test
  void clustersShareOneJarAndReplaceItIfItIsDeleted() throws IOException {
    runAJob();
    Path first = SharedRpc.folder();
    runAJob();
    assertThat(SharedRpc.folder()).isEqualTo(first).isNotEmptyDirectory();

    FileUtils.cleanDirectory(first.toFile());
    runAJob();

    assertThat(SharedRpc.folder()).isNotEqualTo(first).isNotEmptyDirectory();
  }

  private static void runAJob() {
    StreamExecutionEnvironment job = new StreamExecutionEnvironment(onLoopback());
    job.fromData(1).sinkTo(new DiscardingSink<>());
    try (EmbeddedCluster cluster = new EmbeddedCluster(onLoopback(), 1)) {
      assertThat(cluster.run(job.getStreamGraph().getJobGraph()).join().isSuccess()).isTrue();
    }
  }

  private static int makeThread(int element) {
    MADE_BY_THE_JOB.set(
        new Thread(() -> PARSER.completeAsync(XMLInputFactory::newInstance, Runnable::run)));
    return element;
  }

  private static Configuration onLoopback() {
    return new Configuration()
        .set(CoreOptions.DEFAULT_PARALLELISM, 1)
        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
        .set(RestOptions.BIND_PORT, "0")
        .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
        .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
  }
}
