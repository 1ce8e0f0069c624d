package dev.skipprflink.submitter.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ingest.IngestJob;
import dev.skipprflink.job.log.Log;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class ChangingFilesIT {
  @TempDir Path dir;

  @Test
  void anEndlessRunFollowsFilesOfEveryKindAsTheyGrowAndMove() throws Exception {
    TestPipeline test = new TestPipeline(dir);
    append("a.csv.gz", gzip("id\n1\n"));
    append("b.json", "[{\"id\":2},{\"id\":".getBytes(UTF_8));
    append("c.csv", "id,name\n3,é\n4".getBytes(StandardCharsets.UTF_16LE));
    append("logo.png", new byte[100]);
    Pipeline pipeline = test.pipeline();
    JobGraph graph =
        IngestJob.graph(pipeline, Log.open(pipeline.log()).nextRun(), false, TestPipeline.flink());

    try (RunningJob job = TestPipeline.CLUSTER.submit(graph)) {
      awaitRows(test, job, 3);
      Files.move(dir.resolve("in/a.csv.gz"), dir.resolve("in/moved.csv.gz"));
      append("moved.csv.gz", gzip("10\n"));
      append("b.json", "20}]".getBytes(UTF_8));
      append("c.csv", "0,x\n".getBytes(StandardCharsets.UTF_16LE));
      awaitRows(test, job, 6);
    }

    assertThat(test.logged("p", "id")).containsExactlyInAnyOrder(1L, 2L, 3L, 10L, 20L, 40L);
    assertThat(test.logged("_dl_p", "id")).isEmpty();
    assertThat(pipeline.source().backlog(test.state().positions())).hasValue(0);
  }

  private static void awaitRows(TestPipeline test, RunningJob job, int rows)
      throws InterruptedException {
    TestPipeline.await(
        () -> test.state().table("p").totalRows() >= rows || job.awaitEnd(Duration.ZERO));
    assertThat(job.failure()).isEmpty();
  }

  private void append(String name, byte[] bytes) throws IOException {
    Files.write(
        dir.resolve("in").resolve(name),
        bytes,
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputStream zip = new GZIPOutputStream(out)) {
      zip.write(text.getBytes(UTF_8));
    }
    return out.toByteArray();
  }
}
