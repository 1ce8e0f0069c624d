package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Siblings;
import dev.skipprflink.job.schema.TableSchema;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the byte scanners equal to Jackson. {@code -Dseeds=N} makes a longer run. */
class ScannerPropertyTest {
  private static final int SEEDS = Integer.getInteger("seeds", 60);
  private static final int LINES = 60;

  @Test
  void theScannerTakesEveryOrdinaryLine() {
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomJson random = new RandomJson(seed);
      TableSchema schema = random.schema();

      Load load = loadBothWays(seed, schema, List.of(lines(() -> random.ordinaryLine(schema))));

      assertThat(load.rows).as("seed %d", seed).hasSize(LINES);
      assertThat(load.decoder.parsedLines()).as("seed %d", seed).isZero();
    }
  }

  @Test
  void oddLinesEndAsTheyDoWithJacksonAlone() {
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomJson random = new RandomJson(seed);
      TableSchema schema = random.schema();
      List<byte[]> input =
          Stream.generate(() -> lines(() -> random.oddLine(schema))).limit(3).toList();

      Load load = loadBothWays(seed, schema, input);

      assertThat(load.rows.size() + load.deadletters.size())
          .as("seed %d", seed)
          .isEqualTo(input.stream().mapToLong(ScannerPropertyTest::countNonBlank).sum());
      assertThat(load.deadletterColumn("failure_code")).doesNotContain("TOO_MANY_COLUMNS");
    }
  }

  @Test
  void discoverySkipsOnlyLinesThatAddNothing() {
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomJson random = new RandomJson(seed);
      TableSchema schema = random.schema();
      TableSchema saved = seed % 3 == 0 ? schema : TableSchema.EMPTY;
      boolean odd = seed % 2 == 0;
      Lines sample =
          Load.lines(0, lines(() -> odd ? random.oddLine(schema) : random.ordinaryLine(schema)));

      Inference parsingAll = new Inference(saved);
      int accepted = 0;
      for (LineCursor line = new LineCursor(sample, Transform.Reshape.NONE); line.next(); ) {
        accepted += accepts(parsingAll, line) ? 1 : 0;
      }

      TableSchema discovered = Load.discover(saved, List.of(sample));
      assertThat(discovered).as("seed %d", seed).isEqualTo(parsingAll.schema());
      Load load = Load.into(discovered).decode(sample.bytes());
      assertThat(load.rows).as("seed %d", seed).hasSize(accepted);
      assertThat(load.schema()).as("seed %d", seed).isEqualTo(discovered);
    }
  }

  private static boolean accepts(Inference inference, LineCursor line) {
    try {
      inference.add(Siblings.route(line.parse(), inference.savedRoot(), false));
      return true;
    } catch (Rejection rejection) {
      return false;
    }
  }

  private static Load loadBothWays(int seed, TableSchema schema, List<byte[]> input) {
    Load scanned = Load.into(schema);
    Load parsed = Load.into(schema);
    parsed.decoder.disableScanner();
    for (byte[] lines : input) {
      scanned.decode(lines);
      parsed.decode(lines);
    }
    assertThat(scanned.deadletters).as("seed %d", seed).isEqualTo(parsed.deadletters);
    assertThat(scanned.rows).as("seed %d", seed).isEqualTo(parsed.rows);
    assertThat(scanned.schema()).as("seed %d", seed).isEqualTo(parsed.schema());
    return scanned;
  }

  private static byte[] lines(Supplier<byte[]> line) {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    lines.writeBytes(line.get());
    for (int i = 1; i < LINES; i++) {
      lines.write('\n');
      lines.writeBytes(line.get());
    }
    return lines.toByteArray();
  }

  private static long countNonBlank(byte[] lines) {
    return Pattern.compile("\n")
        .splitAsStream(new String(lines, UTF_8))
        .filter(line -> !line.matches("\uFEFF?[ \t\r]*"))
        .count();
  }
}
