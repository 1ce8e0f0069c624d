package dev.skipprflink.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.SampleQueries.Batch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated queries over lake and log give what DuckDB gives over the input. The properties {@code
 * differential.seed} and {@code differential.batches} choose others, and more.
 */
class DifferentialIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int BATCHES = Integer.getInteger("differential.batches", 20);
  private static final Path PROJECT = Path.of(System.getProperty("project.root"));
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path root;
  private final List<String> faults = new ArrayList<>();

  @Test
  void generatedQueriesGiveDuckDbsRows() throws Exception {
    Random random = new Random(SEED);
    SampleTables tables = new SampleTables(root, random);
    List<Batch> batches =
        IntStream.range(0, BATCHES).mapToObj(new SampleQueries(random)::batch).toList();
    List<List<Object>> answers = askDuckDb(tables, batches);
    assertThat(answers).filteredOn(rows -> !rows.isEmpty()).hasSizeGreaterThan(answers.size() / 2);

    try (SqlSession session = tables.session().warm()) {
      Iterator<List<Object>> next = answers.iterator();
      for (Batch batch : batches) {
        List<List<Object>> expected = batch.queries().stream().map(query -> next.next()).toList();
        assertTimeoutPreemptively(
            Duration.ofMinutes(4),
            () -> check(session, batch, expected),
            () -> "With the seed " + SEED + ": " + union(batch.queries()));
      }
      assertThat(faults)
          .withFailMessage("With the seed %d:%n%s", SEED, String.join("\n", faults))
          .isEmpty();

      // Were the scans of one job merged, nothing would be skipped, and little tested.
      List<String> plan =
          TestPipeline.lines(
              session.execute("EXPLAIN " + union(batches.get(0).queries().subList(0, 15))));
      assertThat(plan)
          .filteredOn(line -> line.matches(".*files: \\d+ read, [1-9].*"))
          .hasSizeGreaterThan(3);
      assertThat(plan)
          .filteredOn(line -> line.matches(".*segments: \\d+ read, [1-9].*"))
          .hasSizeGreaterThan(3);
    }
  }

  private void check(SqlSession session, Batch batch, List<List<Object>> expected) {
    List<String> queries = batch.queries();
    List<List<Object>> found =
        queries.stream().<List<Object>>map(query -> new ArrayList<>()).toList();
    boolean alone = queries.size() == 1;
    try (QueryResult result = session.execute(alone ? queries.get(0) : union(queries))) {
      result
          .rows()
          .forEachRemaining(
              row ->
                  found
                      .get(alone ? 0 : (Integer) row.get(0))
                      .add(spell(row.subList(alone ? 0 : 1, row.size()))));
    } catch (SkipprException e) {
      int known = faults.size();
      for (int i = 0; !alone && i < queries.size(); i++) {
        check(session, new Batch(List.of(queries.get(i)), false), List.of(expected.get(i)));
      }
      if (faults.size() == known) {
        faults.add((alone ? queries.get(0) : union(queries)) + "\n  failed: " + e.getMessage());
      }
      return;
    }
    for (int i = 0; i < queries.size(); i++) {
      List<String> ours = lines(found.get(i), batch);
      List<String> theirs = lines(expected.get(i), batch);
      if (!ours.equals(theirs)) {
        faults.add(queries.get(i) + "\n  " + difference(ours, theirs));
      }
    }
  }

  /** Each keeps its own scans. Its rows start with its place in the list. */
  private static String union(List<String> queries) {
    return IntStream.range(0, queries.size())
        .mapToObj(i -> "SELECT " + i + " AS q, t.* FROM (" + queries.get(i) + ") AS t")
        .collect(Collectors.joining("\nUNION ALL "));
  }

  /** Either zero may stand for both: as a key, or where a condition has fixed the value. */
  private static List<String> lines(List<Object> rows, Batch batch) {
    String zero = (String) spell(0.0);
    List<String> lines = new ArrayList<>();
    rows.forEach(
        row -> lines.add(JSON.valueToTree(row).toString().replace((String) spell(-0.0), zero)));
    if (!batch.ordered()) {
      lines.sort(Comparator.naturalOrder());
    }
    return lines;
  }

  private static String difference(List<String> ours, List<String> theirs) {
    List<String> extra = new ArrayList<>(ours);
    List<String> missing = new ArrayList<>(theirs);
    theirs.forEach(extra::remove);
    ours.forEach(missing::remove);
    return extra.isEmpty() && missing.isEmpty()
        ? "has the order " + ours + " and not " + theirs
        : "lacks "
            + missing.size()
            + " rows "
            + missing.stream().limit(2).toList()
            + " and adds "
            + extra.size()
            + " "
            + extra.stream().limit(2).toList();
  }

  /** As {@code ask_duckdb.py} does. */
  private static Object spell(Object value) {
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      return Double.isNaN(number)
          ? "NaN"
          : "double " + HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
    } else if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Instant instant) {
      return (instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000) + " us";
    } else if (value instanceof LocalDateTime time) {
      return spell(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof LocalTime time) {
      return spell(time.atDate(LocalDate.EPOCH));
    } else if (value instanceof Map<?, ?> fields) {
      return spell(fields.values());
    } else if (value instanceof Collection<?> elements) {
      return elements.stream().map(DifferentialIT::spell).toList();
    }
    return value == null ? null : value.toString();
  }

  private List<List<Object>> askDuckDb(SampleTables tables, List<Batch> batches)
      throws IOException, InterruptedException {
    List<String> queries =
        batches.stream()
            .flatMap(batch -> batch.queries().stream())
            .map(query -> query.replaceAll("\\bx('\\p{XDigit}*')", "unhex($1)"))
            .toList();
    Path asked = root.resolve("asked.json");
    Path answered = root.resolve("answered.json");
    JSON.writeValue(asked.toFile(), Map.of("setup", tables.duckDbSetup(), "queries", queries));
    Path errors = root.resolve("errors.txt");
    Process tools =
        new ProcessBuilder(PROJECT.resolve("tools/python-env").toString())
            .redirectError(errors.toFile())
            .start();
    String prefix = new String(tools.getInputStream().readAllBytes(), UTF_8).strip();
    assumeTrue(tools.waitFor() == 0, Files.readString(errors));
    Path script = PROJECT.resolve("sql-gateway/src/test/python/ask_duckdb.py");
    int status =
        new ProcessBuilder(
                prefix + "/bin/python",
                "-Xutf8",
                script.toString(),
                asked.toString(),
                answered.toString())
            .redirectErrorStream(true)
            .redirectOutput(errors.toFile())
            .start()
            .waitFor();
    assertThat(status)
        .withFailMessage("With the seed %d: %s", SEED, Files.readString(errors))
        .isZero();
    return JSON.readValue(answered.toFile(), new TypeReference<>() {});
  }
}
