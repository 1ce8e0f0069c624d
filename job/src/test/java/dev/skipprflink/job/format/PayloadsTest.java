package dev.skipprflink.job.format;

import static dev.skipprflink.job.format.Reading.UNNAMED;
import static dev.skipprflink.job.format.Reading.gzip;
import static dev.skipprflink.job.format.Reading.join;
import static dev.skipprflink.job.format.Reading.json;
import static dev.skipprflink.job.format.Reading.options;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.luben.zstd.Zstd;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadsTest {
  private static final String A = "{\"a\":\"é1\"}";
  private static final String B = "{\"a\":\"€2\"}";
  private static final String BROKEN = "!INVALID_JSON";
  private static final String UNREADABLE = "!UNREADABLE_INPUT";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@\n#\n",
        "@\r\n\r\n#",
        "@\r#\r",
        "@#",
        "@ #\n",
        "@,\n#,\n",
        "[@,#]",
        "[@]\n[#]\n",
        "[\n@,\n#\n]\n",
        "[@,\r\n#,\r\n]",
        "{\n  'a': 'é1'\n}\n{\n  'a':\n  '€2'\n}",
        "\n [{\n\t'a' : 'é1'\n}, {\n\t'a' : '€2'\n}]",
        "a,b\né1,\n€2,\n"
      })
  void everyLayoutEncodingAndArchiveGivesTheSameRecords(String layout) throws IOException {
    String text = layout.replace("@", A).replace("#", B).replace('\'', '"');
    List<byte[]> encoded = new ArrayList<>(List.of(text.getBytes(SingleByteText.WINDOWS_1252)));
    for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
      encoded.add(text.getBytes(charset));
      encoded.add(("\uFEFF" + text).getBytes(charset));
    }
    for (byte[] plain : encoded) {
      byte[] start = Arrays.copyOf(plain, 7);
      byte[] end = Arrays.copyOfRange(plain, 7, plain.length);
      for (byte[] bytes :
          List.of(
              plain,
              join(gzip(start), gzip(end)),
              join(Zstd.compress(start), Zstd.compress(end)))) {
        List<Reading.Seen> seen = read(new ByteArrayInputStream(bytes), ReadOptions.DEFAULT);

        assertThat(Reading.texts(seen))
            .map(it -> it.replace(",\"b\":null", ""))
            .containsExactly(A, B);
        assertThat(read(Reading.trickle(bytes, new Random(bytes.length)), ReadOptions.DEFAULT))
            .isEqualTo(seen);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[@,{'a':},#]",
        "[@,{'a':1,#]",
        "[@,{'a':'x,'b':2},#]",
        "[@,{'a':'say 'hi' now'},#]",
        "[@,{'a':[1,2},#]",
        "[@,oops,#]",
        "// a comment\n[\n@,\n#\n]",
        "[\n@,\n{'a':'x},\n#\n]",
        "[@,{'a':'x\ny'},#]",
        "[\n  @,\n  {\n    'a': {\n      'b': 1\n  },\n  #\n]",
        "[\n@,\n{'a':\n#",
        "@@\n{'a':\n#\n#"
      })
  void aBrokenElementCostsOnlyItself(String layout) throws IOException {
    List<String> read = texts(json(layout.replace("@", A).replace("#", B)), "");

    assertThat(read).filteredOn(BROKEN::equals).hasSize(1);
    assertThat(read)
        .filteredOn(A::equals)
        .hasSize(layout.length() - layout.replace("@", "").length());
    assertThat(read)
        .filteredOn(B::equals)
        .hasSize(layout.length() - layout.replace("#", "").length());
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1]", "{", "[oops", "\0\0", "{'id':", "oops", "a\nb\nc"})
  void aBadFirstLineDoesNotHideTheRest(String first) throws IOException {
    assertThat(texts(json(first + "\n" + A + "\n"), ""))
        .hasSize((int) first.lines().count() + 1)
        .endsWith(A);
  }

  @Test
  void aCutDocumentGivesItsWholeElementsAndOneDeadletter() throws IOException {
    assertThat(texts(json("[" + A + ",{'a':1"), "")).containsExactly(A, BROKEN);
    assertThat(texts(json("[" + A), "")).containsExactly(A, UNREADABLE);
    assertThat(texts(json("{\n'r':[" + A + "],'n':"), "r")).containsExactly(A, UNREADABLE);
  }

  @Test
  void thePathSelectsTheElementsOfOneArrayAndOtherDocumentsStayWhole() throws IOException {
    String other = "{\"rows\":[1],\"d\":{\"x\":{\"rows\":[2]}}}";
    byte[] bytes =
        json(
            "{'rows':[0],'x':'d','d':{'n':{},'rows':["
                + A
                + ","
                + B
                + "],'z':[{}]},'e':[{}]}"
                + other);
    PayloadReader reader =
        Payloads.open(new ByteArrayInputStream(bytes), UNNAMED, options("", "", "d.rows"));

    assertThat(texts(bytes, "d.rows")).containsExactly(A, B, other);
    assertThat(reader.next().orElseThrow().layout()).isEqualTo(JsonLayout.UNWRAPPED);
    assertThat(reader.next().orElseThrow().layout()).isEqualTo(JsonLayout.LINES);
  }

  @Test
  void randomDocumentsGiveTheirElementsAtTheirOffsetsHoweverTheyArrive() throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    for (long seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      List<Object> elements =
          Stream.generate(() -> (Object) Map.of("r", value(random, 3))).limit(5).toList();
      Object whole = seed % 2 == 0 ? elements : Map.of("r", elements);
      String text =
          (seed % 3 == 0 ? mapper.writer() : mapper.writerWithDefaultPrettyPrinter())
              .writeValueAsString(whole);
      byte[] bytes = (text + text).getBytes(UTF_8);

      List<Reading.Seen> seen =
          read(Reading.trickle(bytes, random), options("", "", seed % 2 == 0 ? "" : "r"));

      assertThat(seen).as("seed %d", seed).hasSize(10);
      for (int i = 0; i < seen.size(); i++) {
        int at = (int) seen.get(i).offset();
        assertThat(mapper.readValue(seen.get(i).text(), Object.class))
            .isEqualTo(elements.get(i % 5))
            .isEqualTo(mapper.readValue(bytes, at, bytes.length - at, Object.class));
      }
    }
  }

  @Test
  void damagedDocumentsAreReadAlikeHoweverTheyArrive() throws IOException {
    for (long seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder("[{");
      List<String> parts =
          List.of("{", "}", "[", "]", "\"r\":", "\"r\":[", "\"", "\\", ",", "\n", " ", "1", A);
      random.ints(40, 0, parts.size()).mapToObj(parts::get).forEach(text::append);
      byte[] bytes = text.toString().getBytes(UTF_8);
      ReadOptions options = options("", "", seed % 2 == 0 ? "" : "r");

      assertThat(read(Reading.trickle(bytes, random), options))
          .as("%s", text)
          .isEqualTo(read(new ByteArrayInputStream(bytes), options));
    }
  }

  @Test
  void anArchiveCutAnywhereGivesWholeRecordsAndOneDeadletter() throws IOException {
    byte[] first = "a,b\n1,first\n".getBytes(UTF_8);
    byte[] second = "2,second\n".getBytes(UTF_8);
    for (List<byte[]> members :
        List.of(
            List.of(gzip(first), gzip(second)),
            List.of(Zstd.compress(first), Zstd.compress(second)))) {
      byte[] bytes = join(members.get(0), members.get(1));
      List<String> rows = texts(bytes, "");
      for (int cut = members.get(0).length + 1; cut < bytes.length; cut++) {
        assertThat(texts(Arrays.copyOf(bytes, cut), ""))
            .isIn(List.of(rows.get(0), UNREADABLE), List.of(rows.get(0), rows.get(1), UNREADABLE));
      }
      bytes[members.get(0).length] ^= 1;
      assertThat(texts(bytes, "")).containsExactly(rows.get(0), UNREADABLE);
    }
  }

  @Test
  void windows1252IsFoundLateButOneDamagedLineStaysADeadletter() throws IOException {
    String ascii = ("{\"a\":\"" + "x".repeat(100_000) + "\"}\n").repeat(15);
    byte[] odd = (A + "\n").getBytes(ISO_8859_1);

    assertThat(texts(join(json(ascii), odd), "")).endsWith(A);
    assertThat(texts(join(json(B + "\n" + ascii), odd), ""))
        .startsWith(B)
        .endsWith("!INVALID_UNICODE");
    assertThat(texts(join(odd, json(B)), "")).containsExactly("!INVALID_UNICODE", B);
  }

  @ParameterizedTest
  @CsvSource({"koi8-r, да", "Shift_JIS, 表", "UTF-16LE, 日本"})
  void theEncodingKeyIsBelieved(String charset, String word) throws IOException {
    String line = "{\"a\":\"" + word + "\"}";

    assertThat(Reading.texts(line.getBytes(charset), "", options("", charset, "")))
        .containsExactly(line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"@\n", "[@,", "{\n'a':'é1'\n}", "a,b\né1,2\n"})
  void aRecordIsGivenWithoutWaitingForMore(String start) throws IOException {
    byte[] bytes = json(start.replace("@", A));
    for (byte[] sent : List.of(bytes, gzip(bytes), Zstd.compress(bytes))) {
      InputStream silent =
          new InputStream() {
            @Override
            public int read() {
              throw new AssertionError("it waited");
            }

            @Override
            public int read(byte[] into, int at, int room) {
              return read();
            }
          };
      InputStream in = new java.io.SequenceInputStream(new ByteArrayInputStream(sent), silent);

      Lines first = Payloads.open(in, UNNAMED, ReadOptions.DEFAULT).next().orElseThrow();

      assertThat(Reading.texts(Reading.records(first))).singleElement().asString().contains("é1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"[@,|,#]", "'@\n'|'\n#'"})
  void aRecordPastTheLimitIsCutAndTheNextIsRead(String before, String after) throws IOException {
    byte[] start = json(before.replace("@", A) + "{'s':'");
    byte[] end = json("'}" + after.replace("#", B));
    byte[] bytes = Arrays.copyOf(start, Lines.MAX_LINE_BYTES + (3 << 20));
    Arrays.fill(bytes, start.length, bytes.length, (byte) 'x');
    System.arraycopy(end, 0, bytes, bytes.length - end.length, end.length);

    assertThat(texts(bytes, "")).containsExactly(A, "!RECORD_TOO_LARGE", B);
  }

  @Test
  void whatHasNoFormatIsADeadletterAndNothingIsNothing() throws IOException {
    assertThat(texts("\u0089PNG\r\n\u001A\n\0\0\0\rIHDR\0\0\1".getBytes(ISO_8859_1), ""))
        .containsExactly(UNREADABLE);
    assertThat(texts(json(" \n"), "")).isEmpty();
    assertThat(texts(gzip(new byte[0]), "")).isEmpty();
  }

  private static Object value(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 4)) {
      case 0 -> random.nextInt();
      case 1 -> "é\"\\{[,]}\n:".substring(random.nextInt(10)).repeat(random.nextInt(4));
      case 2 -> Stream.generate(() -> value(random, depth - 1)).limit(random.nextInt(3)).toList();
      default -> Map.of("r", value(random, depth - 1));
    };
  }

  private static List<String> texts(byte[] bytes, String path) throws IOException {
    return Reading.texts(bytes, "", options("", "", path));
  }

  private static List<Reading.Seen> read(InputStream in, ReadOptions options) throws IOException {
    return Reading.all(Payloads.open(in, UNNAMED, options));
  }
}
