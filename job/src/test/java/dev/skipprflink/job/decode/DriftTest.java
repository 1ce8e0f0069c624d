package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.decode.infer.SchemaMerge;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class DriftTest {
  private static Load withSiblings(String first) {
    return Transforms.load(t -> t.siblings = true).decode(first);
  }

  @Test
  void anotherTypeGoesToASiblingOfItsOwnType() {
    Load load =
        withSiblings("{`v`:1}")
            .decode(
                "{`v`:`heavy`}",
                "{`v`:`7`}",
                "{`v`:true}",
                "{`v`:0.5}",
                "{`v`:{`a`:1}}",
                "{`v`:[1]}",
                "{`v`:1234567890123456789012345}")
            .decode("{`v`:`2031-03-09`}", "{`v`:{`a`:`x`,`b`:2}}");

    assertThat(load.rowTexts())
        .containsExactly(
            "{v=1}",
            "{v_string=heavy}",
            "{v=7}",
            "{v_boolean=true}",
            "{v_double=0.5}",
            "{v_record={a=1}}",
            "{v_array=[1]}",
            "{v_string=1234567890123456789012345}",
            "{v_string=2031-03-09}",
            "{v_record={a_string=x, b=2}}");
    assertThat(load.schema().columns()).extracting(Column::source).containsOnly("v");
  }

  @Test
  void fieldsInsideListsGetSiblingsButElementsDoNot() {
    Load load =
        withSiblings("{`l`:[{`n`:1}],`ns`:[1],`r`:{`x`:1}}")
            .decode("{`l`:[{`n`:2},{`n`:`two`}],`r`:`flat`}", "{`ns`:[1,`two`]}");

    assertThat(load.rowTexts()).endsWith("{l=[{n=2}, {n_string=two}], r_string=flat}");
    assertThat(load.deadletterColumn("failure_code")).containsExactly("ARRAY_MIXED_TYPES");
  }

  @Test
  void withSiblingsNoRecordIsAMismatchAndScanningAgrees() {
    Decoding decoding = Transforms.decoding(t -> t.siblings = true);
    for (int seed = 0; seed < 40; seed++) {
      RandomJson random = new RandomJson(seed);
      TableSchema schema = random.schema();
      Load scanned = new Load(Load.into(schema).registry, decoding);
      Load parsed = new Load(Load.into(schema).registry, decoding);
      parsed.decoder.disableScanner();
      for (int line = 0; line < 60; line++) {
        byte[] odd = random.oddLine(schema);
        scanned.decode(odd);
        parsed.decode(odd);
      }

      assertThat(scanned.rows).as("seed %d", seed).isEqualTo(parsed.rows);
      assertThat(scanned.deadletterColumn("failure_code"))
          .as("seed %d: %s", seed, scanned.deadletterColumn("error"))
          .doesNotContain("TYPE_MISMATCH", "TOO_MANY_COLUMNS");
    }
  }

  @Test
  void withoutApprovalNothingChangesUntilTheUserChangesIt() {
    Load load =
        new Load(
            Load.after("{`n`:1,`r`:{`a`:1}}").registry,
            Transforms.decoding(t -> t.autoApprove = false));
    TableSchema before = load.schema();

    load.decode("{`n`:2,`later`:null}", "{`n`:2.5,`r`:{`b`:1},`x`:1}", "{`n`:`no`}");

    assertThat(load.schema()).isEqualTo(before);
    assertThat(load.deadletterColumn("failure_code"))
        .containsExactly("SCHEMA_NOT_APPROVED", "TYPE_MISMATCH");
    assertThat((String) load.deadletterColumn("error").get(0))
        .startsWith(
            "The record would add r.b, x, n_double to 'events', and SCHEMA_AUTO_APPROVE is false");

    load.registry.evolve(Load.TABLE, current -> Load.discover(current, "{`x`:1}"));
    assertThat(load.decode("{`x`:5}").rowTexts()).containsExactly("{n=2}", "{x=5}");
  }

  @Test
  void withoutApprovalAValueFindsOnlyATableThatWasDeclared() {
    Load load =
        Transforms.load(
            t -> {
              t.autoApprove = false;
              t.namespaceFields = List.of("t");
            });
    load.registry.evolve("click", empty -> Load.discover(empty, "{`t`:`x`}"));

    load.decode("{`t`:`Click`}", "{`t`:`view`}", "{}");

    assertThat(load.tables).containsExactly("click");
    assertThat(load.deadletterColumn("error"))
        .hasSize(2)
        .first()
        .asString()
        .startsWith("The record would create the namespace 'view'");
  }

  @Test
  void aRunningDecoderTakesUpATypeThatTheUserChanged() {
    Load load = Load.after("{`v`:1}").decode("{`v`:`a`}");

    load.registry.evolve(
        Load.TABLE, old -> new TableSchema(List.of(Column.of(2, "v", ColumnType.STRING)), 2));
    load.decoder.refresh();

    assertThat(load.decode("{`v`:`b`}").rowTexts()).containsExactly("{v=b}");
  }

  @Test
  void opsOutputOfAnotherTypeGoesToASiblingAndStaysThere() {
    TableSchema table =
        Load.discover(TableSchema.EMPTY, "{`n`:1,`Ref`:1,`ref`:2,`r`:{`a`:1,`b`:2}}");
    List<Column> output =
        List.of(
            Column.of(
                0,
                "r",
                ColumnType.RECORD,
                Column.of(0, "c", ColumnType.DATE),
                Column.of(0, "a", ColumnType.LONG)),
            Column.of(0, "ref_2", ColumnType.LONG),
            Column.of(0, "n", ColumnType.DOUBLE));

    SchemaMerge.Merged merged = SchemaMerge.withOutput(table, output);

    assertThat(Load.describe(merged.schema()))
        .isEqualTo("n:long, Ref:long, ref_2:long, r:{a:long, b:long, c:date}, n_double:double");
    assertThat(Load.describe(new TableSchema(merged.targets(), 0)))
        .isEqualTo("r:{c:date, a:long}, ref_2:long, n_double:double");
    assertThat(SchemaMerge.withOutput(merged.schema(), output)).isEqualTo(merged);
  }
}
