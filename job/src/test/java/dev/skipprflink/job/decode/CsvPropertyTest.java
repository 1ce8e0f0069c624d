package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.csv.CsvLayout;
import dev.skipprflink.job.decode.csv.Dialect;
import dev.skipprflink.job.decode.csv.Notation;
import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The fast ways through CSV give what the slow way does, on seeded random input. */
class CsvPropertyTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d");
  private static final List<List<String>> FAMILIES =
      Stream.of(
              "0|7|-12|2147483648|9223372036854775807|9223372036854775808|1700000000| 5 |`6`|007",
              "1.5|-0.25|1e3|2.0|.5|1.234|0.1234567890123456789|1e999|3|NaN|`1,234.5`|1.",
              "`1,5`|`1,234`|`1.234,5`|1.234.567|1 234|`-,5`|`2,5e3`|4|1'234.5",
              "true|FALSE|True|false|tRUE",
              "2031-03-09|`2031-12-31`|09/03/2031|20310309|2031-02-30",
              "2031-03-09T10:15|2031-03-09 10:15:30.5|1700000000123",
              "2031-03-09T10:15Z|2031-03-09T10:15:30+01:00",
              "10:15|23:59:59.5|QUJD",
              "x|caf\u00e9|`a``b`|`two\nlines`|5` disk|`a` b| padded |`open|` `|a")
          .map(family -> List.of(family.split("\\|")))
          .toList();
  private static final List<String> TYPES =
      List.of(
          "long",
          "double",
          "string",
          "boolean",
          "date",
          "timestamp",
          "timestamptz",
          "decimal(12,3)",
          "int",
          "float",
          "time",
          "binary");

  @Test
  void theScannerMakesTheRowsThatParsingDoes() {
    long scanned = 0;
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      Lines lines = table(random);
      TableSchema schema = seed % 2 == 0 ? declared(random) : discovered(lines, random);
      Load fast = Load.into(schema).decode(lines);
      Load slow = Load.into(schema);
      slow.decoder.disableScanner();
      slow.decode(lines);

      assertThat(rows(fast)).as("seed " + seed).isEqualTo(rows(slow));
      assertThat(fast.deadletterColumn("failure_code"))
          .isEqualTo(slow.deadletterColumn("failure_code"));
      scanned += slow.decoder.parsedLines() - fast.decoder.parsedLines();
    }
    assertThat(scanned).isGreaterThan(800);
  }

  @Test
  void aFamiliarRowChangesNoSchema() {
    int familiar = 0;
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Lines lines = table(random);
      TableSchema saved = seed % 3 == 0 ? declared(random) : TableSchema.EMPTY;
      Inference some = new Inference(saved, List.of("c"));
      Inference all = new Inference(saved, List.of("c"));
      for (RecordCursor row = open(lines); row.next(); ) {
        if (row.isFamiliar(some)) {
          familiar++;
        } else {
          add(row, some);
        }
        add(row, all);
        assertThat(some.schema()).as("seed " + seed).isEqualTo(all.schema());
      }
    }
    assertThat(familiar).isGreaterThan(1000);
  }

  @Test
  void recordsAreTheSameWhereverTheInputIsCutAndWhenReadAlone() {
    List<String> pieces =
        List.of(
            "`", "`", "``", ",", ",", "\n", "\n", "\r", "\r\n", " ", "a", "longer text", "\uFEFF");
    for (int seed = 0; seed < 1500; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder();
      random.ints(40, 0, pieces.size()).forEach(piece -> text.append(pieces.get(piece)));
      byte[] bytes = CsvFile.bytes(text.toString());
      CsvLayout layout = layout(',', random);
      Lines whole = CsvFile.lines(bytes, layout);

      List<String> chunked = new ArrayList<>();
      for (int from = 0, to = 0; from < bytes.length; ) {
        to = Math.min(bytes.length, to + 1 + random.nextInt(20));
        int end = layout.endOfRecords(bytes, from, to, to == bytes.length);
        chunked.addAll(records(whole.part(from, end - from, from)));
        from = end;
      }
      List<String> alone = new ArrayList<>();
      for (RecordCursor row = open(whole); row.next(); ) {
        alone.addAll(records(row.raw()));
      }

      assertThat(chunked).as("seed " + seed).isEqualTo(records(whole)).isEqualTo(alone);
      assertThat(CsvFile.sniff(bytes)).isNotNull();
    }
  }

  @Test
  void whatIsWrittenByRfc4180IsReadBack() throws Rejection {
    String alphabet = "ab ,;\"\n\r\u00e9";
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < NAMES.size(); i++) {
        StringBuilder cell = new StringBuilder();
        random
            .ints(random.nextInt(12), 0, alphabet.length())
            .forEach(at -> cell.append(alphabet.charAt(at)));
        cells.add(cell.insert(random.nextInt(cell.length() + 1), 'x').toString());
      }
      String text =
          cells.stream()
              .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
              .collect(Collectors.joining(",", "", "\r\n"));
      RecordCursor row = open(CsvFile.lines(text.getBytes(UTF_8), layout(',', random)));

      assertThat(row.next()).isTrue();
      assertThat(row.parse().fields().values())
          .map(value -> ((Value.Untyped) value).text())
          .isEqualTo(cells);
      assertThat(row.next()).isFalse();
    }
  }

  private static List<String> rows(Load load) {
    return load.rows.stream()
        .map(row -> row.keySet() + Arrays.deepToString(row.values().toArray()))
        .toList();
  }

  private static List<String> records(Lines lines) {
    List<String> records = new ArrayList<>();
    for (RecordCursor row = open(lines); row.next(); ) {
      String place = row.raw().offset() + "+" + row.length();
      try {
        records.add(place + row.parse().toJson());
      } catch (Rejection rejection) {
        records.add(place + rejection.getMessage());
      }
    }
    return records;
  }

  private static void add(RecordCursor row, Inference inference) {
    try {
      inference.add(row.parse());
    } catch (Rejection deadletter) {
      assertThat(deadletter.getMessage()).isNotEmpty();
    }
  }

  private static RecordCursor open(Lines lines) {
    return lines.layout().open(lines, Transform.Reshape.NONE);
  }

  private static Lines table(Random random) {
    char delimiter = pick(random, List.of(',', ';', '\t'));
    List<List<String>> columns = NAMES.stream().map(any -> pick(random, FAMILIES)).toList();
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < 25; row++) {
      for (List<String> family : columns.subList(0, 1 + random.nextInt(NAMES.size()))) {
        int roll = random.nextInt(40);
        List<String> cells =
            roll == 0 ? pick(random, FAMILIES) : roll < 30 ? family.subList(0, 2) : family;
        text.append(roll % 5 == 1 ? pick(random, List.of("", "NA")) : pick(random, cells));
        text.append(delimiter);
      }
      text.append(pick(random, List.of("\n", "\r\n")));
    }
    return CsvFile.lines(CsvFile.bytes(text.toString()), layout(delimiter, random));
  }

  private static CsvLayout layout(char delimiter, Random random) {
    return new CsvLayout(
        new Dialect(delimiter, random.nextBoolean(), random.nextBoolean()),
        NAMES,
        NAMES,
        List.of(),
        new Notation(
            List.of("NA"),
            pick(random, List.of("", "", "dd/MM/yyyy", "yyyyMMdd")),
            List.of(random.nextInt(NAMES.size())),
            pick(random, List.of(".", ",", "")),
            random.nextBoolean()));
  }

  private static TableSchema declared(Random random) {
    List<Column> columns = new ArrayList<>();
    for (String name : NAMES.subList(0, 2)) {
      columns.add(Column.of(columns.size() + 1, name, ColumnType.parse(pick(random, TYPES))));
    }
    return new TableSchema(columns, columns.size());
  }

  private static TableSchema discovered(Lines lines, Random random) {
    Discovery discovery = new Discovery(Load.PLAIN);
    discovery.add(lines.part(0, random.nextInt(lines.length() / 3), 0));
    return discovery.extend(Schemas.NONE).table(Load.TABLE);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
