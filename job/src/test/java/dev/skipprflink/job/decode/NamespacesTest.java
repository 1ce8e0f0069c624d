package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NamespacesTest {
  private static Load by(String... fields) {
    return Transforms.load(t -> t.namespaceFields = List.of(fields));
  }

  @Test
  void eachValueGetsATableWithItsOwnColumnsInOneChange() {
    Load load =
        by("type")
            .decode(
                "{`type`:`Page View`,`n`:1}",
                "{`n`:`x`,`type`:7}",
                "{`n`:true}",
                "{`type`:``,`n`:false}",
                "{`type`:`Page View`,`n`:2.5}");

    assertThat(load.registry.stores()).isEqualTo(1);
    assertThat(load.tables).containsExactly("page_view", "page_view", "7", "events", "events");
    assertThat(Load.describe(load.registry.schema("page_view"))).isEqualTo("type:string, n:double");
    assertThat(Load.describe(load.registry.schema("7"))).isEqualTo("n:string, type:long");
  }

  @Test
  void severalFieldsAreJoinedAndMayBeNested() {
    Load load =
        by("app", "meta.kind")
            .decode(
                "{`app`:`shop`,`meta`:{`kind`:`buy`}}",
                "{`meta.kind`:`sell`,`meta`:{`kind`:`no`}}",
                "{`app`:`shop`,`meta`:1}");

    assertThat(load.tables).containsExactly("shop_buy", "sell", "shop");
  }

  @Test
  void valuesThatWouldCollideKeepDistinctNamesForEveryDecoder() {
    Load first =
        by("t")
            .decode(
                "{`t`:`a-b`}",
                "{`t`:`A b`}",
                "{`t`:`_dl_events`}",
                "{`t`:`../" + "é".repeat(900) + "`}");
    Load second =
        new Load(first.registry, Transforms.decoding(t -> t.namespaceFields = List.of("t")))
            .decode("{`t`:`A b`}", "{`t`:`a-b`}", "{`t`:`a_b`}");

    assertThat(first.tables)
        .hasSize(4)
        .startsWith("a_b")
        .endsWith("ns_dl_events", "___" + "é".repeat(48));
    assertThat(first.tables.get(1)).matches("a_b_\\p{XDigit}{8}");
    assertThat(second.tables).startsWith(first.tables.get(1), "a_b").doesNotHaveDuplicates();
  }

  @Test
  void pastAThousandNamespacesARecordIsADeadletterThatNamesTheLimit() {
    Load load =
        by("t")
            .decode(
                IntStream.range(0, 1002).mapToObj(n -> "{`t`:`n" + n + "`}").toArray(String[]::new))
            .decode("{`t`:`n0`}", "{`t`:`late`}", "{`other`:1}");

    assertThat(load.rows).hasSize(1001);
    assertThat(load.deadletterColumn("failure_code"))
        .hasSize(4)
        .containsOnly("TOO_MANY_NAMESPACES");
    assertThat(load.deadletterColumn("error").get(0))
        .isEqualTo(
            "The namespace 'n1000' would take the pipeline past the limit of 1000 namespaces");
  }

  @Test
  void aDeadletterMakesNoNamespaceAndNamesTheOneItWasFor() {
    Load load =
        by("t")
            .decode("{`t`:`a`,`n`:1}")
            .decode("{`t`:`a`,`n`:`x`}", "{`t`:`b`,`" + "k".repeat(5000) + "`:1}");

    assertThat(load.deadletterColumn("namespace")).containsExactly("a", "events");
    assertThat(load.registry.schemas().namespaces()).containsOnlyKeys("[\"a\"]");
  }

  @Test
  void manyTablesHandOnTheirRowsBeforeTheyFillMemory() {
    Load load = by("t");
    String text = "x".repeat(100_000);
    for (int round = 0; round < 8; round++) {
      load.decoder.decode(
          Load.lines(
              round,
              Load.json(
                  IntStream.range(0, 100)
                      .mapToObj(n -> "{`t`:" + n + ",`s`:`" + text + "`}")
                      .toArray(String[]::new))));
    }

    assertThat(load.rows.size()).as("rows out before any flush, of 80 MB").isGreaterThan(600);
    load.decoder.flush();
    assertThat(load.rows).hasSize(800);
  }

  @Test
  void scanningRoutesAndInjectsAsParsingDoes() {
    List<String> keys =
        List.of(
            "`t`:`a`",
            "`t`:`b`",
            "`t`:`\\u0061`",
            "`t`:1.0",
            "`t`:null",
            "`t`:{`x`:1}",
            "`m`:{`k`:`c`}",
            "`m`:{`k`:true}",
            "`m.k`:`d`",
            "`m.k`:null",
            "`m`:3",
            "`v`:1",
            "`v`:`x`",
            "`env`:`own`",
            "`env`:2.5",
            "`l`:[{`t`:`no`}]");
    Decoding decoding =
        Transforms.decoding(
            t -> {
              t.namespaceFields = List.of("t", "m.k");
              t.inject = Map.of("env", "prod");
            });
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Load scanned = new Load(new MemoryRegistry(), decoding);
      Load parsed = new Load(new MemoryRegistry(), decoding);
      parsed.decoder.disableScanner();
      for (int chunk = 0; chunk < 3; chunk++) {
        String[] lines =
            Stream.generate(
                    () ->
                        random
                            .ints(random.nextInt(5), 0, keys.size())
                            .mapToObj(keys::get)
                            .collect(Collectors.joining(",", "{", "}")))
                .limit(80)
                .toArray(String[]::new);
        scanned.decode(lines);
        parsed.decode(lines);
      }

      assertThat(scanned.decoder.parsedLines()).isLessThan(parsed.decoder.parsedLines());
      assertThat(byTable(scanned)).as("seed %d", seed).isEqualTo(byTable(parsed));
      assertThat(scanned.deadletters).as("seed %d", seed).isEqualTo(parsed.deadletters);
      assertThat(scanned.rows.size() + scanned.deadletters.size()).isEqualTo(240);
    }
  }

  private static Map<String, List<Map<String, Object>>> byTable(Load load) {
    return IntStream.range(0, load.rows.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                load.tables::get, Collectors.mapping(load.rows::get, Collectors.toList())));
  }
}
