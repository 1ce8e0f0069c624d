package dev.skipprflink.job.decode;

import static dev.skipprflink.job.decode.Load.describe;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.schema.TableSchema;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DecoderTest {
  @Test
  void everyTypeLands() {
    Load load =
        Load.into(TableSchema.EMPTY)
            .decode(
                "{`b`:true,`n`:-7,`x`:1.5,`w`:12345678901234567890123,`s`:`é\\n`,`d`:`2031-03-09`,"
                    + "`t`:`2031-03-09 10:15`,`z`:`2031-03-09T10:15:30.1234567+02`,"
                    + "`r`:{`l`:[[1],null,[]]}}",
                "{`w`:-1,`b`:false,`r`:{}}");

    assertThat(describe(load.schema()))
        .isEqualTo(
            "b:boolean, n:long, x:double, w:decimal(38,0), s:string, d:date, t:timestamp,"
                + " z:timestamptz, r:{l:[[long]]}");
    assertThat(load.rowTexts())
        .containsExactly(
            "{b=true, n=-7, x=1.5, w=12345678901234567890123, s=é\n, d=2031-03-09,"
                + " t=2031-03-09T10:15, z=2031-03-09T08:15:30.123456Z, r={l=[[1], null, []]}}",
            "{b=false, w=-1, r={}}");
  }

  @Test
  void fieldsAreAddedAtAnyDepthInOneChange() {
    Load load = Load.after("{`l`:[{`a`:1}]}");
    int stores = load.registry.stores();

    load.decode("{`l`:[{`a`:1}]}", "{`l`:[{`a`:2,`b`:3}]}", "{`n`:1}", "{`n`:1.5}");

    assertThat(describe(load.schema())).isEqualTo("l:[{a:long, b:long}], n:double");
    assertThat(load.registry.stores()).isEqualTo(stores + 1);
    assertThat(load.batchSizes).containsExactly(1, 3);
    assertThat(load.rowTexts())
        .containsExactly("{l=[{a=1}]}", "{l=[{a=2, b=3}]}", "{n=1.0}", "{n=1.5}");
  }

  @Test
  void hollowValuesLandBeforeThereIsAnyColumn() {
    Load load = Load.into(TableSchema.EMPTY).decode("{`m`:{},`l`:[]}", "{`m`:null,`l`:[{},null]}");
    assertThat(load.schema()).isEqualTo(TableSchema.EMPTY);

    load.decode("{`m`:{`x`:1},`l`:[2]}").decode("{`m`:[],`l`:[{}]}", "{`m`:{},`l`:[]}");

    assertThat(load.rowTexts())
        .containsExactly("{}", "{}", "{m={x=1}, l=[2]}", "{l=[null]}", "{m={}, l=[]}");
  }

  @Test
  void fractionsGoToASiblingWithAFreeName() {
    Load load =
        Load.after("{`n`:3,`n_double`:`taken`,`l`:[1]}")
            .decode("{`n`:3.5,`l`:[1,2.5]}", "{`n`:9007199254740993,`l`:[3.0]}", "{`n`:`0.25`}")
            .decode("{`n`:1234567890123456789012345}", "{`l`:[0.5,9007199254740993]}");

    assertThat(describe(load.schema()))
        .isEqualTo("n:long, n_double:string, l:[long], n_double_2:double, l_double:[double]");
    assertThat(load.schema().columns().get(3).source()).isEqualTo("n");
    assertThat(load.rowTexts())
        .containsExactly(
            "{n_double_2=3.5, l_double=[1.0, 2.5]}",
            "{n=9007199254740993, l=[3]}",
            "{n_double_2=0.25}");
    assertThat(load.deadletterColumn("failure_code"))
        .containsExactly("TYPE_MISMATCH", "ARRAY_MIXED_TYPES");
  }

  @Test
  void aDeadletterLeavesTheSchemaAlone() {
    Load load = Load.after("{`n`:1,`d`:`2031-03-09`}");

    load.decode("{`x`:1,`n`:0.5,`d`:`no`}", "{`y`:1}", "{`z`:1,`d`:7}", "{`w`:1,");

    assertThat(describe(load.schema())).isEqualTo("n:long, d:date, y:long");
    assertThat(load.deadletters).hasSize(3);
  }

  @Test
  void linesAreJudgedByTheSchemaOfTheDecoderThatWon() {
    MemoryRegistry registry = new MemoryRegistry();
    Load winner = new Load(registry);
    Load loser = new Load(registry);

    winner.decode("{`a`:1,`b`:`text`}");
    loser.decode("{`a`:`one`,`c`:1}", "{`b`:2}", "{`a`:1.5}");

    assertThat(describe(loser.schema())).isEqualTo("a:long, b:string, a_double:double");
    assertThat(loser.rowTexts()).containsExactly("{b=2}", "{a_double=1.5}");
    assertThat(loser.deadletterColumn("failure_code")).containsExactly("TYPE_MISMATCH");
  }

  @Test
  void theLastOfARepeatedKeyWins() {
    Load load =
        Load.after("{`a`:1,`r`:{`x`:1,`y`:1}}")
            .decode("{`a`:`no`,`a`:2}", "{`a`:1,`a`:null}", "{`r`:{`x`:1},`r`:{`y`:2}}")
            .decode("{`b`:1,`b`:null}");

    assertThat(load.rowTexts()).containsExactly("{a=2}", "{}", "{r={y=2}}", "{}");
    assertThat(load.schema().lastId()).isEqualTo(4);
  }

  @Test
  void byteOrderMarksCarriageReturnsAndBlankLinesAreFine() {
    Load load =
        Load.into(TableSchema.EMPTY)
            .decode("\uFEFF{`a`:1}\r", "", " \t\r", "\uFEFF", "\uFEFF {`a`:2} \r", "{`a`:3}")
            .decode("");

    assertThat(load.rowTexts()).containsExactly("{a=1}", "{a=2}", "{a=3}");
    assertThat(load.deadletters).isEmpty();
  }

  @Test
  void bytesPastTheLengthAreNotRead() {
    Load load = Load.after("{`a`:1}");
    byte[] bytes = Load.json("{`a`:1}", "{`a`:2}", "{`a`:3}", "{`a`:4}", "");

    load.decoder.decode(new Lines("uri", "key", 0, bytes, 14, JsonLayout.LINES));
    load.decoder.flush();

    assertThat(load.rowTexts()).containsExactly("{a=1}");
    assertThat(load.deadletterColumn("record")).containsExactly("{\"a\":2");
  }

  @Test
  void rowsWaitAcrossCallsUntilABatchIsFull() {
    Load load = Load.after("{`a`:1}");
    for (int i = 0; i < 16_390; i++) {
      load.decoder.decode(Load.lines(i, Load.json("{`a`:" + i + "}")));
    }
    assertThat(load.batchSizes).containsExactly(16_384);

    load.decoder.flush();
    load.decoder.flush();

    assertThat(load.batchSizes).containsExactly(16_384, 6);
    assertThat(load.rows.get(16_389)).isEqualTo(Map.of("a", 16_389L));
  }

  @Test
  void aBatchIsFullAtFourMegabytes() {
    String line = "{`s`:`" + "x".repeat(1 << 20) + "`}\n";

    assertThat(Load.after("{`s`:`x`}").decode(line.repeat(5)).batchSizes).containsExactly(4, 1);
  }
}
