package dev.skipprflink.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.result.Cells;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResultPrintersTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(bytes, false, US_ASCII);

  @Test
  void plainCellsAreStringsOrNull() {
    List<Object> row =
        Arrays.asList(
            1L,
            null,
            true,
            "é\"\n\u009b",
            Map.of("a", Arrays.asList(1e7, null, Double.NaN, Instant.EPOCH)));
    ResultPrinters.plain(QueryResult.of(List.of("a", "b", "c", "d", "e"), List.of(row)), out);
    assertThat(bytes.toString(UTF_8))
        .isEqualTo(
            """
            {"header":["a","b","c","d","e"],"rows":[["1",null,"true","é\\"\\n\\u009b",\
            "{\\"a\\":[10000000.0,null,\\"NaN\\",\\"1970-01-01T00:00:00Z\\"]}"]]}
            """);
  }

  @Test
  void numbersHaveNoNeedlessExponentAndTimesHaveSeconds() {
    assertThat(
            Stream.of(
                    1517966773840.0,
                    0.00001,
                    Double.valueOf("2e23"),
                    1e-300,
                    -0.0,
                    1e10f,
                    new BigDecimal("1.50E-9"),
                    LocalDateTime.of(2031, 3, 9, 10, 0),
                    LocalTime.NOON)
                .map(Cells::text))
        .containsExactly(
            "1517966773840.0",
            "0.00001",
            "2.0E23",
            "1.0E-300",
            "-0.0",
            "10000000000.0",
            "0.00000000150",
            "2031-03-09T10:00:00",
            "12:00:00");
  }

  @Test
  void aTableIsAlignedAndShowsControlCharacters() {
    List<List<Object>> rows =
        List.of(List.of("東京", 5L, "a\u001b[2J\n"), Arrays.asList("x", null, "b"));
    ResultPrinters.table(QueryResult.of(List.of("c\t", "n", "s"), rows), out);
    assertThat(bytes.toString(UTF_8))
        .isEqualTo(
            """
            c\\t  |    n | s
            -----+------+-------------
            東京 |    5 | a\\u001b[2J\\n
            x    | NULL | b
            (2 rows)
            """);
  }

  @Test
  void aFailureNeverLeavesAWholeDocument() {
    assertThatThrownBy(() -> ResultPrinters.plain(failingAfter(0), out)).hasMessage("failed");
    assertThatThrownBy(() -> ResultPrinters.table(failingAfter(0), out)).hasMessage("failed");
    assertThat(bytes.size()).isZero();

    assertThatThrownBy(() -> ResultPrinters.plain(failingAfter(50_000), out)).hasMessage("failed");
    assertThat(bytes.toString(UTF_8)).startsWith("{\"header\"").doesNotContain("}");
  }

  @Test
  void aTableStreamsAndStopsWhenItsOutputIsClosed() {
    out.close();
    assertThatCode(() -> ResultPrinters.table(failingAfter(50_000), out))
        .as("the rows were not read to their end")
        .doesNotThrowAnyException();
  }

  private static QueryResult failingAfter(int rows) {
    AtomicInteger given = new AtomicInteger();
    Supplier<List<Object>> source =
        () -> {
          if (given.get() == rows) {
            throw new SkipprException("failed");
          }
          return List.of(given.incrementAndGet());
        };
    return new QueryResult(List.of("n"), Optional.empty(), source, () -> {});
  }
}
