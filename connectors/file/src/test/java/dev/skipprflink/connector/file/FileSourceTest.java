package dev.skipprflink.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSourceTest {
  @TempDir Path dir;

  /** What the log would hold. Each {@link #sync} is a new attempt that starts from it. */
  private final Map<String, Position> logged = new HashMap<>();

  private String path = ".";
  private Clock clock = Clock.systemUTC();

  @Test
  void anySplitSizeAndAnyCrashesReadEachLineOnce() throws IOException {
    for (long seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<String> lines = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        lines.add("{\"n\":" + i + ",\"s\":\"" + "é".repeat(random.nextInt(60)) + "\"}");
      }
      String ending = random.nextBoolean() ? "\n" : "\r\n";
      path = "seed" + seed + ".jsonl";
      write(path, String.join(ending, lines) + (random.nextBoolean() ? ending : ""));
      logged.clear();

      List<String> read = new ArrayList<>();
      for (int attempt = 0; attempt < 4; attempt++) {
        for (LineSplit split : planner(1 + random.nextInt(300)).plan()) {
          if (attempt == 3 || random.nextBoolean()) {
            read.addAll(commit(split));
          }
        }
      }
      assertThat(read).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(lines);
      assertThat(planner(100).plan()).isEmpty();
    }
  }

  @Test
  void linesLongerThanAChunkAreWholeAndOnePastTheLimitIsCutAndFlagged() throws IOException {
    String big = "{\"s\":\"" + "x".repeat(3 * LineSplitReader.CHUNK_BYTES) + "\"}";
    write(
        "a.jsonl",
        "{}\n" + big + "\n{\"s\":\"" + "x".repeat(Lines.MAX_LINE_BYTES) + "\"}\n{\"n\":1}\n");

    assertThat(sync()).containsExactly("{}", big, "(truncated)", "{\"n\":1}");
    assertThat(sync()).isEmpty();
  }

  @Test
  void anAppendedFileYieldsOnlyItsNewLines() throws IOException {
    write("a.jsonl", "{\"n\":1}");
    assertThat(sync()).containsExactly("{\"n\":1}");
    append("a.jsonl", "\n{\"n\":2}\n");
    assertThat(sync()).containsExactly("{\"n\":2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{", "{\"id\":", "{\"id\":tr", "{\"id\":true,\"s\":\"}"})
  void aHalfWrittenLineWaitsUntilItIsFinished(String half) throws IOException {
    String whole = "{\"id\":true,\"s\":\"}\"}";
    FilePlanner running = planner(1000);
    write("a.jsonl", "{}\n" + half);
    assertThat(read(running)).containsExactly("{}");

    append("a.jsonl", whole.substring(half.length()) + "\n{}\n");
    assertThat(read(running)).containsExactly(whole, "{}");
    assertThat(read(running)).isEmpty();
  }

  @Test
  void aLineThatStaysUnfinishedIsReadInTheEnd() throws IOException {
    write("a.jsonl", "{\"id\":");
    assertThat(sync()).isEmpty();
    clock = Clock.offset(clock, FilePlanner.UNFINISHED_LINE_PATIENCE.plusMinutes(1));
    assertThat(sync()).containsExactly("{\"id\":");
  }

  @Test
  void aReplacedFileIsReadAsNewWhateverItsSize() throws IOException {
    for (String content : List.of("{\"n\":1}", "{\"n\":2}", "{}", "{\"n\":33333}")) {
      write("a.jsonl", content + "\n");
      Files.setLastModifiedTime(dir.resolve("a.jsonl"), FileTime.fromMillis(logged.size() * 1000L));
      assertThat(sync()).containsExactly(content);
    }
  }

  @Test
  void aFileThatIsTouchedOrWrittenAgainUnchangedIsNotReadAgain() throws IOException {
    write("a.jsonl", "{\"n\":1}\n");
    sync();
    write(".copy", "{\"n\":1}\n");
    Files.move(dir.resolve(".copy"), dir.resolve("a.jsonl"), StandardCopyOption.REPLACE_EXISTING);

    assertThat(sync()).isEmpty();
  }

  @Test
  void aRotatedFileKeepsItsPlaceUnderItsNewName() throws IOException {
    write("app.jsonl", "{\"n\":1}\n");
    sync();
    append("app.jsonl", "{\"n\":2}\n");
    Files.move(dir.resolve("app.jsonl"), dir.resolve("app.1.jsonl"));
    write("app.jsonl", "{\"n\":1}\n{\"n\":3}\n");

    assertThat(sync()).containsExactly("{\"n\":2}", "{\"n\":1}", "{\"n\":3}");
    Files.move(dir.resolve("app.1.jsonl"), dir.resolve("app.2.jsonl"));
    assertThat(sync()).isEmpty();
  }

  @Test
  void aGrownCopyIsRecognisedAlsoWhenAnotherFileGotTheOldInode() throws IOException {
    write("a.jsonl", "{\"n\":1}\n");
    sync();
    Files.move(dir.resolve("a.jsonl"), dir.resolve("b.jsonl"));
    write("b.jsonl", "{\"other\":1}\n");
    write("a.jsonl", "{\"n\":1}\n{\"n\":2}\n");

    assertThat(sync()).containsExactly("{\"n\":2}", "{\"other\":1}");
  }

  @Test
  void aPositionAsVersion1StoredItIsRecognised() throws IOException {
    Map<String, String> note =
        Map.of(
            "hash",
            "b49dfc9690b2ce0c248eb6d1",
            "inode",
            "(dev=fe00,ino=2326554)",
            "modified",
            "1798181885539891",
            "name",
            "a.jsonl",
            "size",
            "22");
    logged.put("a.jsonl", Position.of(0, 22, note));
    write("a.jsonl", "{\"n\":1,\"r\":{\"l\":[2]}}\n{}\n");

    assertThat(sync()).containsExactly("{}");
  }

  @Test
  void twoFilesWithTheSameContentAreBothRead() throws IOException {
    write("a.jsonl", "{}\n");
    write("b.jsonl", "{}\n");
    assertThat(sync()).hasSize(2);
  }

  @Test
  void aFileReplacedAfterItWasPlannedFailsTheAttempt() throws IOException {
    write("a.jsonl", "{\"n\":1}\n");
    LineSplit split = planner(100).plan().get(0);
    write("a.jsonl", "{\"n\":2}\n");

    assertThatThrownBy(() -> commit(split))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("was replaced");
  }

  @Test
  void foldersAreRecursiveAndHiddenTemporaryAndOwnFilesAreSkipped() throws IOException {
    for (String name :
        List.of(
            "a.JSONL",
            "x/y/b.log",
            "odd %#?:\\ name.json",
            ".hidden.jsonl",
            "config.json",
            ".git/c.jsonl",
            "d.jsonl.tmp",
            "e.jsonl~",
            "data/p/writer.lock",
            "data/p/entries/1.json",
            "lake/t/metadata/v1.metadata.json")) {
      write(name, "{\"f\":\"" + name.charAt(0) + "\"}\n");
    }
    assertThat(sync()).containsExactly("{\"f\":\"a\"}", "{\"f\":\"o\"}", "{\"f\":\"x\"}");
  }

  @ParameterizedTest
  @CsvSource({
    "in/*.jsonl, 1",
    "in/**/*.jsonl, 2",
    "in/d*, 2",
    "'in/{a,z}.jsonl', 1",
    "in/*.csv, 0"
  })
  void globsSelectFiles(String glob, int files) throws IOException {
    write("in/a.jsonl", "{}\n");
    write("in/deep/b.jsonl", "{}\n");
    write("in/deep/c.json", "{}\n");
    path = glob;

    assertThat(sync()).hasSize(files);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{\"a\":1}]",
        "[\n{\"a\":1},\n{\"a\":2}\n]",
        "[{\"a\":1},\r\n{\"a\":2}\r\n]",
        "{\n  \"a\": 1\n}",
        "\0\1\2"
      })
  void whatIsNotJsonLinesStaysUnread(String content) throws IOException {
    write("a.json", content);
    write("b.csv", "a\n1\n");
    write("notes.txt", "hello\n");

    assertThat(sync()).isEmpty();
    assertThat(logged).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1]", "{", "[oops", "\0\0"})
  void aBadFirstLineDoesNotHideTheRest(String first) throws IOException {
    write("a.jsonl", first + "\n{\"a\":1}\n");

    assertThat(sync()).containsExactly(first, "{\"a\":1}");
  }

  @Test
  void aPathThatDoesNotExistIsNamed() {
    assertThatThrownBy(() -> new FileListing(dir.toString(), "./nope", "").checkExists())
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll("'./nope'", dir.resolve("nope").toString());
  }

  @Test
  void aLargeInputIsSampledEvenlyFromItsFirstByteToItsLast() {
    long size = Sampler.WHOLE_INPUT_BYTES;
    List<LineSplit> all = new ArrayList<>();
    for (String name : List.of("a", "b", "c", "d")) {
      all.add(
          new LineSplit(
              dir.resolve(name).toUri(),
              name,
              new Fingerprint(name, "", 0, size, ""),
              new Span(0, size),
              new Span(0, size)));
    }
    assertThat(Sampler.choose(all.subList(0, 1))).isEqualTo(all.subList(0, 1));

    List<LineSplit> sample = Sampler.choose(all);
    LineSplit last = sample.get(sample.size() - 1);
    assertThat(
            sample.stream()
                .collect(Collectors.groupingBy(LineSplit::key, Collectors.counting()))
                .values())
        .containsExactly(64L, 64L, 64L, 64L);
    assertThat(sample.get(0).offset()).isZero();
    assertThat(last.offset() + last.length()).isEqualTo(size);
  }

  private FilePlanner planner(long splitBytes) {
    return new FilePlanner(
        new FileListing(dir.toString(), path, dir.resolve("config.json").toString()),
        false,
        splitBytes,
        logged,
        clock);
  }

  private List<String> sync() throws IOException {
    return read(planner(FilePlanner.SPLIT_BYTES));
  }

  private List<String> read(FilePlanner planner) throws IOException {
    List<String> lines = new ArrayList<>();
    for (LineSplit split : planner.plan()) {
      lines.addAll(commit(split));
    }
    return lines;
  }

  private List<String> commit(LineSplit split) throws IOException {
    List<String> read = new ArrayList<>();
    try (LineSplitReader reader = new LineSplitReader(split)) {
      for (Optional<Chunk> next = reader.next(); next.isPresent(); next = reader.next()) {
        Lines lines = next.get().lines();
        String text =
            lines.layout().equals(BrokenLayout.TOO_LARGE)
                ? "(truncated)"
                : new String(lines.bytes(), 0, lines.length(), UTF_8);
        text.lines().filter(line -> !line.isEmpty()).forEach(read::add);
        logged.merge(next.get().key(), next.get().position(), Position::merge);
      }
    }
    return read;
  }

  private void write(String name, String content) throws IOException {
    Files.createDirectories(dir.resolve(name).getParent());
    Files.writeString(dir.resolve(name), content);
  }

  private void append(String name, String content) throws IOException {
    Files.writeString(dir.resolve(name), content, StandardOpenOption.APPEND);
  }
}
