package dev.skipprflink.job.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.log.Totals;
import dev.skipprflink.job.schema.MemorySchemas;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AggregatorTest {
  private static final Transform.Aggregate LOAD =
      new Transform.Aggregate(
          "load",
          List.of("to.depot"),
          List.of(
              new Transform.Measure("sum", true, "g"),
              new Transform.Measure("weighed", false, "g"),
              new Transform.Measure("all", false, "*")));

  private final SchemaRegistry schemas = new MemorySchemas(Schemas.NONE);
  private final Aggregator aggregator = new Aggregator(LOAD);

  private Totals add(String... lines) {
    byte[] bytes = String.join("\n", lines).replace('`', '"').getBytes(UTF_8);
    try (Decoder decoder =
        new Decoder(
            Decoding.plain("t", "_dl_t"),
            schemas,
            Clock.systemUTC(),
            batch -> {
              try (batch) {
                aggregator.add(batch, schemas.schema("t"));
              }
            })) {
      decoder.decode(new Lines("uri", "key", 0, bytes, bytes.length, JsonLayout.LINES));
      decoder.flush();
    }
    return aggregator.take();
  }

  private static List<String> rows(Totals... parts) {
    return Totals.sum(List.of(parts)).get(0).rows().stream()
        .map(row -> row.key() + "=" + row.totals())
        .toList();
  }

  @Test
  void nullsAreAKeyAndNoPartOfASum() {
    assertThat(
            rows(
                add(
                    "{`to`:{`depot`:`a`},`g`:2}",
                    "{`to`:{`depot`:`a`},`g`:3}",
                    "{`to`:{`depot`:`a`}}",
                    "{`x`:1}")))
        .containsExactly("[a]=[5, 2, 3]", "[null]=[null, 0, 1]");
  }

  @Test
  void wholeNumbersNeverOverflowAndFractionsInASiblingCount() {
    String most = "{`g`:" + Long.MAX_VALUE + "}";

    assertThat(rows(add(most, most, most), add("{`g`:0.5}")))
        .containsExactly("[null]=[27670116110564327421.5, 4, 4]");
  }

  @Test
  void manyFractionsLoseNothingToRounding() {
    assertThat(rows(add(Collections.nCopies(1000, "{`g`:0.1}").toArray(String[]::new))))
        .containsExactly("[null]=[100.0, 1000, 1000]");
  }

  @Test
  void aSumThatIsNoNumberStaysSo() {
    assertThat(rows(add("{`g`:0.5}"), add("{`g`:`Infinity`}"), add("{`g`:1}")))
        .containsExactly("[null]=[Infinity, 3, 3]");
  }

  @Test
  void pastTheLimitOfKeysNoneAreKept() {
    IntFunction<Totals> half =
        from ->
            add(
                IntStream.range(from, from + Totals.MAX_KEYS / 2)
                    .mapToObj(n -> "{`to`:{`depot`:" + n + "}}")
                    .toArray(String[]::new));
    Totals.Sum sum = new Totals.Sum(half.apply(0));
    sum.add(half.apply(Totals.MAX_KEYS / 2));
    assertThat(sum.totals().rows().size()).isEqualTo(Totals.MAX_KEYS);

    sum.add(add("{`to`:{`depot`:-1}}"));

    assertThat(sum.totals()).isEqualTo(new Totals(LOAD, List.of(), true));
  }
}
