package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.decode.csv.CsvLayout;
import dev.skipprflink.job.format.CsvSniffer;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.schema.TableSchema;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delimiters, quotes, headers and titles, as people save them. */
class CsvStructureTest {
  private static final List<String> CLEAN =
      List.of("{id=1, name=Ann, km=2.5}", "{id=2, name=Bo, km=4.0}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,km\n1,Ann,2.5\n2,Bo,4",
        "id\tname\tkm\n1\tAnn\t2.5\n2\tBo\t4\n",
        "id|name|km\n1|Ann|2.5\n2|Bo|4\n",
        "id;name;km\n1;Ann;2,5\n2;Bo;4,0\n",
        "\uFEFFsep=;\r\nid;name;km\r\n1;Ann;2.5\r\n2;Bo;4\r\n",
        "\uFEFF`id`,`name`,`km`\r\n`1`,`Ann`,`2.5`\r\n`2`,`Bo`,`4`\r\n\u001a",
        "id,name,km\r1,Ann,2.5\r2,Bo,4\r",
        "id,name,km\r\r\n1,Ann,2.5\r\r\n2,Bo,4\r\r\n",
        "\n \nid,name,km\n\n1,Ann,2.5\n,,\n , ,\n2,Bo,4\n\n",
        "id,name,km,\n1,Ann,2.5,\n2,Bo,4,,,\n",
        "id, name, km\n1, Ann, 2.5\n2, `Bo`, 4\n",
        " id ,name ,km\n 1,Ann,2.5 \n2,Bo,4\n",
        "id,name,km\n1,Ann,2.5\nid,name,km\n\uFEFF`id`,name,km\r\n2,Bo,4\n"
      })
  void readsAsTheCleanFile(String text) {
    CsvFile file = CsvFile.read(text);

    assertThat(file.rows()).isEqualTo(CLEAN);
    assertThat(file.codes()).isEmpty();
    assertThat(file.notes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Rides\n",
        "Rides,,\n,,\n",
        "Rides; March, 2031\nBy: Ann\n\n",
        "Exported by,Ann\n",
        "# made by a tool, version 2, today\n# unit: km\n",
        "The `best rides\n"
      })
  void titlesAreSkippedAndNoted(String titles) {
    CsvFile file = CsvFile.read(titles + "id,name,km\n1,Ann,2.5\n2,Bo,4\n");

    assertThat(file.rows()).isEqualTo(CLEAN);
    assertThat(file.notes()).singleElement().asString().contains("skipped", "header_row");
  }

  @Test
  void dataIsNoTitle() {
    assertThat(CsvFile.read("name,\nAnn,Oslo\nBo,Rome\n").column("column_2"))
        .containsExactly("Oslo", "Rome");
    assertThat(CsvFile.read("name,\nAnn,Oslo\n").notes())
        .singleElement()
        .asString()
        .contains("header_row");
    assertThat(CsvFile.read("#,name\n1,Ann\n").rows()).containsExactly("{#=1, name=Ann}");
    assertThat(CsvFile.read("# of rides,name\n1,Ann\n").rows()).hasSize(1);
    assertThat(CsvFile.read("a,b\n1,2,3\n4,5,6\n").codes()).hasSize(2);
    assertThat(CsvFile.read("a,b,c\nx\ny,z,w\n1,2,3\n").column("a")).containsExactly("x", "y", "1");
    assertThat(CsvFile.read("name\nAnn\nBo\nDoe, Jo\n").column("name"))
        .containsExactly("Ann", "Bo", "Doe, Jo");
  }

  @Test
  void detailsAboveANarrowTableAreTitlesButAnEarlierTableIsNot() {
    assertThat(CsvFile.read("Account,123\nOwner,Ann\n\nday,sum\n2031-03-09,5\n").rows())
        .containsExactly("{day=2031-03-09, sum=5}");
    assertThat(CsvFile.read("a,b\n1,2\n\nc,d,e,f\n1,2,3,4\n").rows()).containsExactly("{a=1, b=2}");
    assertThat(CsvFile.read("Rides\n\nid,name\n").rows()).isEmpty();
  }

  @Test
  void joinedFilesRepeatTheirTitles() {
    assertThat(CsvFile.read("sep=;\nRides\nid;name\n1;Ann\n".repeat(2)).column("id"))
        .containsExactly(1L, 1L);
  }

  @Test
  void oneColumn() {
    assertThat(CsvFile.read("name\nAnn\nname\n").column("name")).containsExactly("Ann", "name");
    assertThat(CsvFile.read("n\n1\nn\n2\n").column("n")).containsExactly(1L, 2L);
    assertThat(CsvFile.read("km\n1,5\n2,5\n").column("km")).containsExactly(1.5, 2.5);
    assertThat(CsvFile.read("name\nDoe, Jo\nRoe, Al\n").column("name"))
        .containsExactly("Doe, Jo", "Roe, Al");
  }

  @Test
  void aFileWithoutHeaderKeepsItsFirstRow() {
    CsvFile file = CsvFile.read("1,Ann\n2,Bo\n");

    assertThat(file.column("column_2")).containsExactly("Ann", "Bo");
    assertThat(file.notes()).singleElement().asString().contains("looks like data", "header_row");
    assertThat(CsvFile.read("Ann,ann@example.org\nBo,bo@example.org\n").rows()).hasSize(2);
    assertThat(CsvFile.read("Ann,NO,new\nBo,NO,new\n").rows()).hasSize(2);
    assertThat(CsvFile.read("1,Ann\n2,Bo,x\n3,Cy\n").column("column_3"))
        .containsExactly(null, "x", null);
  }

  @Test
  void yearsCanBeNames() {
    CsvFile file = CsvFile.read("land,2030,2031\nNO,5,6\nIT,7,8\n");

    assertThat(file.schema()).isEqualTo("land:string, 2030:long, 2031:long");
    assertThat(file.notes()).singleElement().asString().contains("read as the header");
    assertThat(CsvFile.read("id,1,2\n7,5,6\n").rows()).containsExactly("{id=7, 1=5, 2=6}");
  }

  @Test
  void keysOverruleDetection() {
    assertThat(CsvFile.read("a,b\nc,d\n", "header_row", "0").column("column_1"))
        .containsExactly("a", "c");
    CsvFile file = CsvFile.read("x,y\n\n1:2\n3,5:4\n", "header_row", "3", "delimiter", ":");
    assertThat(file.rows()).containsExactly("{1=3.5, 2=4}");
    assertThat(file.notes()).isEmpty();
    assertThat(CsvFile.read("a,b\tc\n1\t2\n", "delimiter", "tab").schema())
        .isEqualTo("a,b:long, c:long");
    assertThat(CsvFile.read("a,b\nc,d\n", "format", "tsv").rows()).containsExactly("{a,b=c,d}");
  }

  @Test
  void namesAreDistinct() {
    assertThat(CsvFile.read("a,a,,a_2,A,`x.y, ``z```\n1,2,3,4,5,6\n").rows())
        .containsExactly("{a=1, a_3=2, column_3=3, a_2=4, A_4=5, x.y, \"z\"=6}");
  }

  @Test
  void quotes() {
    CsvFile file =
        CsvFile.read("n,t\n1,`a,``b``\r\nc`\n2,5` disk\n3,`Weird` Al\n4, x \n5,``\n6,a\rb\n");

    assertThat(file.column("t"))
        .containsExactly("a,\"b\"\r\nc", "5\" disk", "\"Weird\" Al", " x ", null, "a\rb");
  }

  @Test
  void quotesInTheHeaderHideNoLineEnding() {
    assertThat(CsvFile.read("n,size in `\r1,2\r3,4\r").column("n")).containsExactly(1L, 3L);
    assertThat(CsvFile.read("n,`a\nb`\r1,2\r3,4\r").column("a\nb")).containsExactly(2L, 4L);
    assertThat(CsvFile.read("n,`a\rb`\n1,x\ry\n").column("a\rb")).containsExactly("x\ry");
  }

  @Test
  void badRowsAreDeadlettersAndTheRestLand() {
    CsvFile file = CsvFile.read("n,t,u\n1,`open\n2\n3,`b`\n4,a,b,c\n5,`a,`b`\n6,`open\n7,c\n");

    assertThat(file.column("n")).containsExactly(2L, 3L, 7L);
    assertThat(file.codes()).hasSize(4).containsOnly("INVALID_CSV");
    assertThat(CsvFile.read("n,m\n1,2\n3,4\n5,`6\nx,y,z\n").notes()).isEmpty();
  }

  @Test
  void invalidUtf8IsADeadletter() {
    CsvFile file =
        CsvFile.read(
            "n,t\n1,caf\u00e9\n2,tea\n".getBytes(StandardCharsets.ISO_8859_1), TableSchema.EMPTY);

    assertThat(file.column("t")).containsExactly("tea");
    assertThat(file.codes()).containsExactly("INVALID_UNICODE");
  }

  @Test
  void refusalsNameTheCause() {
    assertThat(refusal("a,`b\n1,2\n")).contains("line 1", "quote");
    assertThat(refusal("a,b\n1,2\n", "header_row", "9")).contains("'header_row' is 9");
    assertThat(refusal("a\0,\0b\0\n\0")).contains("'encoding'");
    assertThat(refusal("a,".repeat(10_001) + "b\n")).contains("10000 columns");
  }

  @Test
  void onlyPlainTablesLookLikeCsv() {
    assertThat(looksLikeCsv("a;b\n1;2\n3;4\n5")).isTrue();
    assertThat(looksLikeCsv("[1,2]\n[3,4]\n")).isFalse();
    assertThat(looksLikeCsv("Dear Ann,\nhow are you?\nYours\n")).isFalse();
    assertThat(looksLikeCsv("Well, hello.\nYes, it is me.\n")).isFalse();
    assertThat(looksLikeCsv("int a;\nint b;\nint c;\n")).isFalse();
    assertThat(looksLikeCsv("")).isFalse();
  }

  @Test
  void aLayoutIsStoredAndTellsAHalfWrittenRow() {
    byte[] bytes = CsvFile.bytes("a;b;\n1,5;2\n");
    CsvLayout layout = ((CsvSniffer.Found) CsvFile.sniff(bytes, "null_values", "NA")).layout();

    assertThat(StoredJson.read(StoredJson.write(layout), Layout.class, "it")).isEqualTo(layout);
    assertThat(layout.isShort(CsvFile.bytes("1,5"), 0, 3)).isTrue();
    assertThat(layout.isShort(CsvFile.bytes("1;5"), 0, 3)).isFalse();
    assertThat(layout.endsInOpenQuote(CsvFile.bytes("1;2\n`a\nb"), 0, 8)).isTrue();
    assertThat(layout.endsInOpenQuote(CsvFile.bytes("1;2\n5`\nb"), 0, 8)).isFalse();
  }

  private static boolean looksLikeCsv(String text) {
    return CsvSniffer.looksLikeCsv(CsvFile.bytes(text), text.length());
  }

  private static String refusal(String text, String... keys) {
    return ((CsvSniffer.Refused) CsvFile.sniff(CsvFile.bytes(text), keys)).reason();
  }
}
