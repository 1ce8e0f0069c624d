package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded schemas, and lines for them: ordinary ones that fit, and odd ones that may not. */
final class RandomJson {
  private static final List<String> KEYS =
      List.of(
          "",
          "a",
          "A",
          "id",
          "seven_7",
          "eight_88",
          "a.b",
          "ключ",
          "q\"\\",
          "x\ny",
          "a_long_key_that_differs_1_inside",
          "a_long_key_that_differs_2_inside");
  private static final int[] CHARACTERS =
      "abc XYZ09\"\\/\b\f\n\r\t\0\u007fé߿ࠀ日\uD7FF\uFFFD😀\uDBFF\uDFFF".codePoints().toArray();
  private static final List<String> ODD_VALUES =
      List.of(
          "0.5",
          "-0",
          "3.0",
          "1e3",
          "1E+400",
          "1e-400",
          "4.9e-324",
          "9223372036854775808",
          "-9223372036854775808",
          "9007199254740993",
          "0.30000000000000005",
          "01",
          "1.",
          "-",
          "+1",
          "1e",
          ".5",
          "\"7\"",
          "\"007\"",
          "\"3.5\"",
          "\"true\"",
          "\"\"",
          "\"\\ud800\"",
          "\"\\udc00\\ud800\"",
          "\"\\ud800\\u0041\"",
          "\"\\u12\"",
          "\"\\x\"",
          "\"2031-02-29\"",
          "\"2031-03-09\"",
          "true",
          "false",
          "tru",
          "nul",
          "NaN",
          "{}",
          "[]",
          "[null]",
          "[{}]",
          "{\"a\":null}",
          "{\"a\":1}",
          "[1]",
          "[1,]",
          "[1.5,\"a\"]",
          "[[2]]",
          "{\"a\"}");
  private static final byte[] STRUCTURE = "{}[]\":,\\ \r\n0-.eEntfu".getBytes(US_ASCII);
  private static final HexFormat HEX = HexFormat.of();
  private static final List<String> ODD_UTF8 =
      List.of(
          "c080",
          "c1bf",
          "c2",
          "e09fbf",
          "eda080",
          "edbfbf",
          "e0a0",
          "f08fbfbf",
          "f4908080",
          "f5808080",
          "f09f98",
          "80",
          "ff",
          "efbbbf",
          "00");

  private final Random random;
  private int lastId;
  private boolean odd;

  RandomJson(long seed) {
    random = new Random(seed);
  }

  TableSchema schema() {
    List<Column> columns = fields(0);
    return new TableSchema(columns, lastId);
  }

  private List<Column> fields(int depth) {
    List<String> keys = new ArrayList<>(KEYS);
    Collections.shuffle(keys, random);
    List<Column> fields = new ArrayList<>();
    for (String key : keys.subList(0, 1 + random.nextInt(depth == 0 ? KEYS.size() : 3))) {
      fields.add(column("c" + lastId, key, depth));
    }
    return fields;
  }

  private Column column(String name, String source, int depth) {
    int id = ++lastId;
    Kind kind = depth < 3 ? pick(List.of(Kind.values())) : pick(List.of(Kind.LONG, Kind.STRING));
    ColumnType type = kind == Kind.DECIMAL ? ColumnType.decimal(38, 4) : new ColumnType(kind, 0, 0);
    List<Column> children =
        switch (kind) {
          case RECORD -> fields(depth + 1);
          case ARRAY -> List.of(column(Column.ELEMENT, Column.ELEMENT, depth + 1));
          default -> List.of();
        };
    return new Column(id, name, source, type, children);
  }

  byte[] ordinaryLine(TableSchema schema) {
    odd = false;
    return spaced(object(schema.columns())).getBytes(UTF_8);
  }

  byte[] oddLine(TableSchema schema) {
    odd = random.nextBoolean();
    byte[] line = spaced(object(schema.columns())).getBytes(UTF_8);
    return odd ? line : mutate(line);
  }

  private byte[] mutate(byte[] line) {
    int at = random.nextInt(line.length);
    ByteArrayOutputStream mutated = new ByteArrayOutputStream();
    mutated.write(line, 0, at);
    switch (random.nextInt(4)) {
      case 0 -> mutated.write(random.nextInt(256));
      case 1 -> mutated.write(STRUCTURE[random.nextInt(STRUCTURE.length)]);
      case 2 -> mutated.writeBytes(HEX.parseHex(pick(ODD_UTF8)));
      default -> {}
    }
    int rest = random.nextInt(10) == 0 ? line.length : at + random.nextInt(2);
    mutated.write(line, rest, line.length - rest);
    return mutated.toByteArray();
  }

  private String object(List<Column> columns) {
    List<String> members = new ArrayList<>();
    for (Column column : columns) {
      int times = odd && random.nextInt(30) == 0 ? 2 : Math.min(1, random.nextInt(5));
      for (int i = 0; i < times; i++) {
        members.add(spaced(quoted(column.source())) + ":" + spaced(value(column)));
      }
    }
    if (random.nextInt(5) == 0) {
      String value = odd ? pick(ODD_VALUES) : pick(List.of("null", "{}", "[]", "{ }", "[null]"));
      members.add("\"new" + random.nextInt(3) + "\":" + value);
    }
    if (random.nextInt(3) == 0) {
      Collections.shuffle(members, random);
    }
    return "{" + spaced(String.join(",", members)) + "}";
  }

  private String value(Column column) {
    if (random.nextInt(10) == 0) {
      return odd ? pick(ODD_VALUES) : "null";
    }
    return switch (column.kind()) {
      case BOOLEAN -> Boolean.toString(random.nextBoolean());
      case LONG -> Long.toString(random.nextLong() >> random.nextInt(64));
      case INT -> Integer.toString(random.nextInt() >> random.nextInt(32));
      case FLOAT ->
          odd
              ? fraction()
              : Float.toString(
                  (float) (random.nextGaussian() * Math.pow(10, random.nextInt(30) - 15)));
      case BINARY -> quoted(Base64.getEncoder().encodeToString(text().getBytes(UTF_8)));
      case TIME -> quoted(pick(List.of("00:00", "23:59:59", "10:15:30.5", "10:15:30.123456000")));
      case DOUBLE -> fraction();
      case DECIMAL -> BigDecimal.valueOf(random.nextLong(), random.nextInt(12) - 7).toString();
      case STRING -> random.nextInt(8) == 0 ? fraction() : quoted(text());
      case DATE -> quoted(date());
      case TIMESTAMP -> random.nextBoolean() ? quoted(timestamp()) : epoch();
      case TIMESTAMPTZ -> quoted(timestamp() + pick(List.of("Z", "+02", "-0330", "+12:45")));
      case RECORD -> object(column.children());
      case ARRAY ->
          Stream.generate(() -> spaced(value(column.element())))
              .limit(random.nextInt(4))
              .collect(Collectors.joining(",", spaced("["), "]"));
    };
  }

  private String fraction() {
    double value = random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20);
    BigDecimal rounded = new BigDecimal(value, new MathContext(1 + random.nextInt(17)));
    return random.nextBoolean()
        ? Double.toString(value)
        : rounded.scale() > 0 ? rounded.toPlainString() : "12";
  }

  private String epoch() {
    return (odd ? Long.toString(random.nextLong() >> random.nextInt(40)) : "1517966773")
        + pick(List.of("", ".25", "840", "840123", "840123456", "e3"));
  }

  private String date() {
    return LocalDate.ofEpochDay(random.nextInt(60_000) - 20_000L).toString();
  }

  private String timestamp() {
    return date() + pick(List.of("T00:00", " 23:59:59", "T10:15:30.5", "T10:15:30.123456789"));
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    int alphabet = random.nextBoolean() ? CHARACTERS.length : 9;
    for (int i = random.nextInt(24); i > 0; i--) {
      text.appendCodePoint(CHARACTERS[random.nextInt(alphabet)]);
    }
    return text.toString();
  }

  private String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int character : text.codePoints().toArray()) {
      int shortForm = "\"\\/\b\f\n\r\t".indexOf(character);
      if (shortForm >= 0) {
        json.append('\\').append("\"\\/bfnrt".charAt(shortForm));
      } else if (character < ' ' || random.nextInt(character < 0x80 ? 50 : 3) == 0) {
        for (char unit : Character.toChars(character)) {
          json.append("\\u")
              .append((random.nextBoolean() ? HEX : HEX.withUpperCase()).toHexDigits(unit));
        }
      } else {
        json.appendCodePoint(character);
      }
    }
    return json.append('"').toString();
  }

  private String spaced(String json) {
    return space() + json + space();
  }

  private String space() {
    return random.nextInt(6) == 0 ? pick(List.of(" ", "\t", "\r", "  ")) : "";
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
