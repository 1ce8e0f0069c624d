package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ReshapeTest {
  @Test
  void flatteningJoinsKeysAndLeavesArrays() {
    Load load =
        Transforms.load(t -> t.flatten = true)
            .decode("{`a`:{`b`:{`c`:1},`e`:{}},`l`:[{`x`:{`y`:2}}]}", "{`a`:null}");

    assertThat(load.rowTexts()).containsExactly("{a_b_c=1, l=[{x={y=2}}]}", "{}");
  }

  @Test
  void flattenedKeysThatCollideBothLandAndStayApart() {
    Load load =
        Transforms.load(t -> t.flatten = true)
            .decode("{`a`:{`b`:1},`a_b`:2}")
            .decode("{`a`:{`b`:3}}", "{`a_b`:4}");

    assertThat(load.rowTexts()).containsExactly("{a.b=1, a_b=2}", "{a.b=3}", "{a_b=4}");
  }

  @Test
  void scanningFlattensAsParsingDoes() {
    Decoding decoding = Transforms.decoding(t -> t.flatten = true);
    long scannedLines = 0;
    for (int seed = 0; seed < 40; seed++) {
      RandomJson random = new RandomJson(seed);
      TableSchema shape = random.schema();
      Load scanned = new Load(new MemoryRegistry(), decoding);
      Load parsed = new Load(new MemoryRegistry(), decoding);
      parsed.decoder.disableScanner();
      for (int line = 0; line < 80; line++) {
        byte[] bytes = line % 2 == 0 ? random.ordinaryLine(shape) : random.oddLine(shape);
        scanned.decode(bytes);
        parsed.decode(bytes);
      }

      assertThat(scanned.rows).as("seed %d", seed).isEqualTo(parsed.rows);
      assertThat(scanned.deadletters).as("seed %d", seed).isEqualTo(parsed.deadletters);
      scannedLines += parsed.decoder.parsedLines() - scanned.decoder.parsedLines();
    }
    assertThat(scannedLines).isGreaterThan(500);
  }

  @Test
  void ofARepeatedKeyOnlyTheLastIsFlattened() {
    Load load =
        Transforms.load(t -> t.flatten = true)
            .decode("{`a`:{`x`:1,`y`:1}}")
            .decode("{`a`:{`x`:2},`a`:{`y`:3}}", "{`a`:{`x`:4},`a`:null}");

    assertThat(load.rowTexts()).containsExactly("{a_x=1, a_y=1}", "{a_y=3}", "{}");
  }

  @Test
  void injectedConstantsWinAndKeepHowTheyWereWritten() {
    Load load =
        Transforms.load(
                t ->
                    t.inject =
                        new TreeMap<>(
                            Map.of(
                                "env", "prod", "n", "2", "ok", "true", "v", "1.10", "zip", "007")))
            .decode("{`id`:1}")
            .decode("{`id`:2,`env`:`own`,`n`:5}");

    assertThat(Load.describe(load.schema()))
        .isEqualTo("id:long, env:string, n:long, ok:boolean, v:string, zip:string");
    assertThat(load.rowTexts())
        .containsExactly(
            "{id=1, env=prod, n=2, ok=true, v=1.10, zip=007}",
            "{id=2, env=prod, n=2, ok=true, v=1.10, zip=007}");
    assertThat(load.decoder.parsedLines()).isEqualTo(1);
  }

  @Test
  void theElementsAtTheRecordPathAreTheRecords() {
    Load load =
        Transforms.load(t -> t.recordPath = "data.items")
            .decode(
                "{`data`:{`items`:[{`n`:1},7,8,{`n`:2}]}}",
                "{`data`:{`items`:[]}}",
                "{`page`:3}",
                "{",
                "{`data`:{`items`:[{`n`:3}]}}");

    assertThat(load.rowTexts()).containsExactly("{n=1}", "{n=2}", "{n=3}");
    assertThat(load.deadletterColumn("record")).containsExactly("7", "8", "{\"page\":3}", "{");
    assertThat(load.deadletterColumn("failure_code"))
        .containsExactly("NOT_AN_OBJECT", "NOT_AN_OBJECT", "NO_RECORD_ARRAY", "INVALID_JSON");
    assertThat(load.deadletterColumn("id")).doesNotHaveDuplicates();
    assertThat(load.deadletterColumn("error").get(2))
        .isEqualTo(
            "There is no array at record_field_path 'data.items'. The document's keys are: page");
  }

  @Test
  void singleQuotesAndRawControlCharactersNeedTheirKeys() {
    String[] lines = {"{'s':'it\"s'}", "{`s`:`a\tb`}"};

    assertThat(Transforms.load(t -> t.lenient = true).decode(lines).rowTexts())
        .containsExactly("{s=it\"s}", "{s=a\tb}");
    assertThat(Transforms.load(t -> {}).decode(lines).deadletterColumn("failure_code"))
        .containsExactly("INVALID_JSON", "INVALID_JSON");
  }

  @Test
  void onlyATimeFieldMakesTimesOfNumbers() {
    Load load =
        Transforms.load(t -> t.timeFields = List.of("e.at"))
            .decode(
                "{`e`:{`at`:7}}",
                "{`e`:{`at`:1930816800},`n`:1930816800}",
                "{`e`:{`at`:1930816800500}}",
                "{`e`:{`at`:`2031-03-09T11:00:00+01:00`}}")
            .decode("{`e`:{`at`:1930816800},`n`:`x`}");

    assertThat(load.rowTexts())
        .containsExactly(
            "{e={at=2031-03-09T10:00:00Z}, n=1930816800}",
            "{e={at=2031-03-09T10:00:00.500Z}}",
            "{e={at=2031-03-09T10:00:00Z}}");
    assertThat(load.deadletterColumn("event_time")).containsExactly(null, 1930816800000L);
  }

  @Test
  void declaredBytesAndTextMeetEachOthersColumnsByTheirContent() {
    Load load =
        Load.into(
            new TableSchema(
                List.of(
                    Column.of(1, "s", ColumnType.STRING),
                    Column.of(
                        2, "b", ColumnType.ARRAY, Column.of(3, "element", ColumnType.BINARY))),
                3));
    Layout swapped =
        new TypedLayout(
            List.of(
                Column.of(1, "s", ColumnType.BINARY),
                Column.of(2, "b", ColumnType.ARRAY, Column.of(3, "element", ColumnType.STRING))));
    byte[] rows = Load.json("{`s`:`YWJj`,`b`:[`test`]}", "{`s`:`/w==`}");

    load.decode(new Lines("uri", "key", 0, rows, rows.length, swapped));

    assertThat(load.rowTexts()).containsExactly("{s=abc, b=[0x74657374]}");
    assertThat(load.deadletterColumn("failure_code")).containsExactly("TYPE_MISMATCH");
  }

  @Test
  void declaredColumnsKeepTheirTypesEvenIfAllNull() {
    Layout typed =
        new TypedLayout(
            List.of(
                Column.of(1, "n", ColumnType.INT),
                Column.of(2, "day", ColumnType.STRING),
                Column.of(
                    3, "r", ColumnType.RECORD, Column.of(4, "none", ColumnType.decimal(5, 2)))));
    byte[] rows = Load.json("{`n`:1,`day`:`2031-03-09`}", "{`n`:`x`}");
    Lines lines = new Lines("uri", "key", 40, rows, rows.length, typed);

    Load load = Transforms.load(t -> {}).decode(lines);

    assertThat(Load.describe(load.schema())).isEqualTo("n:int, day:string, r:{none:decimal(5,2)}");
    assertThat(load.deadletterColumn("offset_pos")).containsExactly(41L);
    assertThat(Load.describe(Transforms.load(t -> t.flatten = true).decode(lines).schema()))
        .isEqualTo("n:int, day:string, r_none:decimal(5,2)");
  }

  @Test
  void aDeclaredEpochIsATimeAlsoWhenFlattened() {
    Layout typed =
        new TypedLayout(
            List.of(Column.of(1, "m", ColumnType.RECORD, Column.of(2, "t", ColumnType.LONG))));
    byte[] row = Load.json("{`m`:{`t`:1930816800}}");

    Load load =
        Transforms.load(
                t -> {
                  t.flatten = true;
                  t.timeFields = List.of("m.t");
                })
            .decode(new Lines("uri", "key", 0, row, row.length, typed));

    assertThat(load.rowTexts()).containsExactly("{m_t=2031-03-09T10:00:00Z}");
  }
}
