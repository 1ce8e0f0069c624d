package dev.skipprflink.job.decode;

import static dev.skipprflink.job.decode.Load.describe;
import static dev.skipprflink.job.decode.Load.discover;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private static String schemaOf(String... sample) {
    return describe(discover(TableSchema.EMPTY, sample));
  }

  @Test
  void columnsComeInFirstSeenOrderEvenIfFirstNull() {
    assertThat(schemaOf("{`z`:null,`never`:[{}],`m`:1}", "{`a`:true,`z`:{`y`:null,`x`:1}}"))
        .isEqualTo("z:{x:long}, m:long, a:boolean");
  }

  @Test
  void savedColumnsStayAndDeadlettersAddNothing() {
    TableSchema saved =
        new TableSchema(List.of(new Column(4, "renamed", "n", ColumnType.LONG, List.of())), 9);

    TableSchema extended =
        discover(saved, "{`n`:`x`,`lost`:1}", "{`n`:1.5,`renamed`:`a`}", "[1]", "{`cut`:1");

    assertThat(extended)
        .isEqualTo(
            new TableSchema(
                List.of(
                    saved.columns().get(0),
                    new Column(10, "renamed_2", "renamed", ColumnType.STRING, List.of()),
                    new Column(11, "renamed_double", "n", ColumnType.DOUBLE, List.of())),
                11));
    assertThat(discover(extended, "{`n`:2.5,`renamed`:7}")).isEqualTo(extended);
  }

  @Test
  void namesThatDifferOnlyByCaseAreKeptApart() {
    Load load =
        Load.after("{`Ref`:1}").decode("{`REF`:0,`Ref`:1,`ref`:2,`a-b`:3,`a b`:4,``:5,`ref_2`:6}");

    assertThat(load.rowTexts())
        .containsExactly("{Ref=1, REF_2=0, ref_3=2, a-b=3, a b=4, unnamed=5, ref_2_2=6}");
  }

  @Test
  void dottedPathsAreKeptApart() {
    assertThat(schemaOf("{`a.b`:1,`a`:{`B`:1}}")).isEqualTo("a.b:long, a:{B_2:long}");
    assertThat(schemaOf("{`a`:{`b`:1},`a.b`:1}")).isEqualTo("a:{b:long}, a.b_2:long");
    assertThat(schemaOf("{`l.element`:1,`l`:[1]}")).isEqualTo("l.element:long, l_2:[long]");
    assertThat(schemaOf("{`l`:[{`x`:1,`Element`:1}],`l.x`:1,`l.element.x`:1}"))
        .isEqualTo("l:[{x:long, Element_2:long}], l.x_2:long, l.element.x_2:long");
    assertThat(
            describe(
                discover(discover(TableSchema.EMPTY, "{`l`:[[{`x`:1}]]}"), "{`l.element.X`:1}")))
        .isEqualTo("l:[[{x:long}]], l.element.X_2:long");
  }

  @Test
  void onlyWholeLinesInUseAreSampled() {
    byte[] bytes = Load.json("{`a`:1}", "{`past the length`:1}");
    List<Lines> sample =
        List.of(
            new Lines("uri", "key", 0, bytes, 8, JsonLayout.LINES),
            new Lines("uri", "key", 8, Load.json("{`cut`:1}"), 9, BrokenLayout.TOO_LARGE));

    assertThat(describe(discover(TableSchema.EMPTY, sample))).isEqualTo("a:long");
  }
}
