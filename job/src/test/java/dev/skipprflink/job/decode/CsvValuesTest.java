package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.SchemaPolicy;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.format.CsvSniffer;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What cells mean, beyond the examples that {@link CsvPageTest} runs. */
class CsvValuesTest {
  @Test
  void aTextColumnKeepsWhatWasWritten() {
    CsvFile file =
        CsvFile.read("n;v\n1;1,50\n2;TRUE\n3;2.3.2031\n4;x\n", "date_format", "d.M.yyyy");

    assertThat(file.column("v")).containsExactly("1,50", "TRUE", "2.3.2031", "x");
  }

  @Test
  void aNumberInDoubtNeverEntersAColumnOfNumbers() {
    for (String first : List.of("7", "2,5")) {
      TableSchema saved = CsvFile.read("n;v\n1;" + first + "\n").load().schema();
      CsvFile file = CsvFile.read(CsvFile.bytes("n;v\n1;1.234\n2;1,234\n3;1.000\n4;5\n"), saved);

      assertThat(file.column("n")).containsExactly(4L);
      assertThat(file.codes()).hasSize(3).containsOnly("TYPE_MISMATCH");
      assertThat(file.notes()).singleElement().asString().contains("1.234", "decimal_separator");
    }
  }

  @Test
  void thousandsAreNotedUnlessTheConfigSettlesThem() {
    String text = "n;v\n1;1.234\n2;2.000,5\n";

    assertThat(CsvFile.read(text).notes()).singleElement().asString().contains("whole number");
    assertThat(CsvFile.read(text, "decimal_separator", ",").notes()).isEmpty();
  }

  @Test
  void notesNameTheColumnTheValueAndTheKey() {
    assertThat(CsvFile.read("n,day\n1,01/02/2024\n").notes())
        .singleElement()
        .asString()
        .contains("'day'", "01/02/2024", "date_format");
    assertThat(CsvFile.read("n,day\n1,31/02/2024\n", "date_format", "dd/MM/yyyy").notes())
        .singleElement()
        .asString()
        .contains("does not match");
    assertThat(CsvFile.read("n,km\n1,5\n2,N/A\n").notes())
        .singleElement()
        .asString()
        .contains("'km'", "N/A", "null_values");
    assertThat(CsvFile.read("km\n5\n6\n#REF!\n7\n").notes())
        .singleElement()
        .asString()
        .contains("#REF!", "among numbers");
    assertThat(CsvFile.read("who,km\nAnn,5\nTotal,5\n,\n").notes())
        .singleElement()
        .asString()
        .contains("Line 3", "totals");
  }

  @Test
  void aPatternOfDigitsLeavesColumnsOfNumbersAlone() {
    CsvFile file =
        CsvFile.read("id,day\n7,20310309\n8,20310310\n20310311,\n", "date_format", "yyyyMMdd");

    assertThat(file.schema()).isEqualTo("id:long, day:date");
    assertThat(file.column("id")).containsExactly(7L, 8L, 20310311L);
  }

  @Test
  void rowsAreScannedIntoTheirNamespacesWithInjectedFields() {
    Transform transform =
        new Transform(
            new Transform.Reshape("", false, Map.of("site", "north"), false, false),
            List.of("kind"),
            List.of(),
            List.of(),
            Transform.Files.NONE);
    byte[] bytes = CsvFile.bytes("kind,site,n\na,x,1\n`b`,x,2\nNA,x,3\na,x,4\nb,x,5\n,x,6\n");
    Layout layout = ((CsvSniffer.Found) CsvFile.sniff(bytes, "null_values", "NA")).layout();

    Load load =
        new Load(
                new MemoryRegistry(),
                new Decoding(Load.TABLE, Load.DEADLETTERS, transform, SchemaPolicy.DEFAULT))
            .decode(CsvFile.lines(bytes, layout));

    assertThat(
            IntStream.range(0, load.rows.size())
                .mapToObj(i -> load.tables.get(i) + load.rows.get(i).get("n")))
        .containsExactlyInAnyOrder("a1", "b2", "events3", "a4", "b5", "events6");
    assertThat(load.rows).allSatisfy(row -> assertThat(row).containsEntry("site", "north"));
    assertThat(load.decoder.parsedLines()).isEqualTo(1);
  }

  @Test
  void addressesAreNoNumbers() {
    assertThat(CsvFile.read("ip;km\n192.168.100.200;1,5\n").schema())
        .isEqualTo("ip:string, km:double");
  }
}
