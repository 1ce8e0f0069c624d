package dev.skipprflink.submitter.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class StdinIT {
  @TempDir Path dir;
  private final InputStream original = System.in;
  private SourcePipeline test;

  @BeforeEach
  void configure() throws IOException {
    test = new SourcePipeline(dir, "Stdin: {mode: line}", "");
  }

  @AfterEach
  void restore() {
    System.setIn(original);
  }

  @Test
  void eachRunEndsWithItsInputAndGoesOnFromTheLast() {
    for (boolean once : List.of(true, false)) {
      System.setIn(
          new ByteArrayInputStream(
              ("{\"id\":\n" + SourcePipeline.rows(0, 3).strip()).getBytes(UTF_8)));
      test.sync(once).join();
    }

    assertThat(test.ids()).containsExactly(0L, 1L, 2L, 0L, 1L, 2L);
    assertThat(test.deadletters("offset_pos")).hasSize(2).doesNotHaveDuplicates();
    assertThat(test.state().positions()).containsOnlyKeys("stdin");
    assertThat(test.state().positions().get("stdin").spans()).hasSize(1);
  }

  @Test
  void readsTheFormatsOfFiles() throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(archive)) {
      gzip.write("id;name\r\n0;a\r\n1;b\r\n".getBytes(StandardCharsets.UTF_16));
    }
    for (byte[] input :
        List.of(
            archive.toByteArray(),
            "[\n {\"id\": 2},\n {\"id\": 3}\n]".getBytes(UTF_8),
            new byte[0])) {
      System.setIn(new ByteArrayInputStream(input));
      test.sync(true).join();
    }

    assertThat(test.ids()).isEqualTo(SourcePipeline.ids(0, 4));
    assertThat(test.state().positions().get("stdin").spans()).hasSize(1);
  }

  @Test
  void aSlowPipeLandsAsItComesAndStopsWhileItIsSilent() throws Exception {
    try (OutputStream pipe = pipe()) {
      CompletableFuture<Void> sync = test.sync(true);
      write(pipe, SourcePipeline.rows(0, 1) + "{\"id\":");
      test.awaitRows(sync, 1);
      write(pipe, "1}\n");
      test.awaitRows(sync, 2);
      test.stop(sync);
    }

    assertThat(test.ids()).containsExactly(0L, 1L);
    assertThat(test.deadletters("id")).isEmpty();
  }

  @Test
  void aFailureEndsTheRunAndSaysWhereToGoOn() throws Exception {
    try (OutputStream pipe = pipe()) {
      CompletableFuture<Void> sync = test.sync(false);
      write(pipe, "broken\n" + SourcePipeline.rows(0, 2));
      test.awaitRows(sync, 2);
      Faults.plan(Faults.Step.BEFORE_SEGMENT_SYNCED, Faults.Reach.TASK);
      write(pipe, SourcePipeline.rows(2, 4));

      assertThatThrownBy(sync::join)
          .hasMessageContainingAll("injected", "the first 3 records were committed");
    }
    assertThat(test.state().epoch().attempt()).isEqualTo(1);
    assertThat(test.ids()).containsExactly(0L, 1L);
  }

  private static OutputStream pipe() throws IOException {
    PipedOutputStream pipe = new PipedOutputStream();
    System.setIn(new PipedInputStream(pipe));
    return pipe;
  }

  private static void write(OutputStream pipe, String text) throws IOException {
    pipe.write(text.getBytes(UTF_8));
    pipe.flush();
  }
}
