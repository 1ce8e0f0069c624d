package dev.skipprflink.sql;

import dev.skipprflink.job.schema.ColumnType;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A column type, with awkward values in their order, and other literals to compare it with. */
enum SampleType {
  BOOLEAN("BOOLEAN", "false|true", ""),
  INT(
      "INTEGER",
      "-2147483648|-1|0|1|2|3|100|2147483647",
      "1.5|-0.5|2.0|1e0|2.5e0|3000000000|-3000000000|2147483647.5"),
  LONG(
      "BIGINT",
      "-9223372036854775807|-3000000000|-1|0|1|2|3|100|9007199254740992|9007199254740993|9223372036854775807",
      "1.5|-0.5|2.0|1e0|2.5e0|1e19|4|9223372036854775808|9007199254740992.5"),
  FLOAT(
      "FLOAT",
      "-Infinity|-1.5|-0.0|0.0|0.1|1|2.5|16777216|Infinity|NaN",
      "0|2|0e0|0.1e0|2.5e0|CAST(0.1 AS FLOAT)|1e300"),
  DOUBLE(
      "DOUBLE",
      "-Infinity|-1e300|-1.5|-0.0|0.0|1e-300|0.1|1|2.5|100|1e300|Infinity|NaN",
      "0|2|0e0|-0e0|0.1e0|2.5e0|0.30|3000000000"),
  DECIMAL(
      "DECIMAL(30,2)",
      "-1000000000000000000000.01|-1.25|-0.01|0|0.1|1|1.25|1.26|100|184467440737095516.16|1000000000000000000000.01",
      "1.251|1.250|-0.005|2|1.25e0|3000000000"),
  STRING(
      "VARCHAR",
      "| |A|a|a |ab|b|it's|parcel-00000001|parcel-000000010|parcel-000000011|parcel-00000001é|"
          + ("x".repeat(300) + "a|" + "x".repeat(300) + "b|")
          + "é|ı|日本語のとても長い文字列を切り詰めても順序は保たれる|～|😀|😀😀😀😀😀",
      "'aa'|'parcel-'|'parcel-0000000'|'parcel-0000000105'|'z'|'日本語のとても'"),
  BINARY("VARCHAR", "|00|0000|00ff|7f|80|ff", ""),
  DATE(
      "DATE",
      "0001-01-01|1500-02-28|1969-12-31|1970-01-01|2031-03-09|2031-03-10|9999-12-31",
      "'2031-03-09'|'1969-12-31'"),
  TIME(
      "TIME",
      "00:00:00|09:59:59.999999|10:00:00|10:00:00.000999|10:00:00.001|10:00:00.5|23:59:59.999999",
      ""),
  TIMESTAMP("TIMESTAMP", Times.VALUES, Times.OTHERS),
  TIMESTAMPTZ("TIMESTAMPTZ", Times.VALUES, Times.OTHERS + Times.ZONED);

  private static final class Times {
    static final String VALUES =
        "1500-02-28 12:00:00|1969-12-31 23:59:59.999999|1970-01-01 00:00:00|2031-03-09 00:00:00"
            + "|2031-03-09 10:00:00|2031-03-09 10:00:00.000001|2031-03-09 10:00:00.001"
            + "|2031-03-09 23:59:59.999999|2031-03-10 00:00:00|9999-12-31 00:00:00";
    static final String OTHERS =
        "DATE '2031-03-09'|DATE '2031-03-10'|'2031-03-09 10:00:00'|'2031-03-09 10:00:00.000001'"
            + "|'2031-03-09'|'2031-03-09T10:00:00.000001'|TIMESTAMP '2031-03-09 10:00:00.0005'";
    static final String ZONED = "|'2031-03-09T12:00:00.000001+02:00'|'2031-03-09T10:00:00Z'";
  }

  private final String inDuckDb;
  private final String values;
  private final String others;

  SampleType(String inDuckDb, String values, String others) {
    this.inDuckDb = inDuckDb;
    this.values = values;
    this.others = others;
  }

  ColumnType type() {
    return this == DECIMAL ? ColumnType.decimal(38, 2) : ColumnType.parse(name());
  }

  /** The type that DuckDB reads its JSON as. */
  String inDuckDb() {
    return inDuckDb;
  }

  List<String> samples() {
    return List.of(values.split("\\|", -1));
  }

  boolean isNumber() {
    return List.of(INT, LONG, FLOAT, DOUBLE, DECIMAL).contains(this);
  }

  String json(String sample) {
    return switch (this) {
      case BOOLEAN, INT, LONG -> sample;
      case FLOAT, DOUBLE -> isFinite(sample) ? sample : '"' + sample + '"';
      case BINARY ->
          '"' + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(sample)) + '"';
      case TIMESTAMP -> '"' + sample.replace(' ', 'T') + '"';
      case TIMESTAMPTZ -> '"' + sample.replace(' ', 'T') + "Z\"";
      case DECIMAL, STRING, DATE, TIME -> '"' + sample + '"';
    };
  }

  /** Each sample as a literal, and then those of other types. */
  List<String> literals() {
    return Stream.concat(
            samples().stream().map(this::literal),
            Stream.of(others.split("\\|")).filter(other -> !other.isEmpty()))
        .toList();
  }

  /**
   * Those that may stand together in IN or BETWEEN. Flink refuses times in several forms there, and
   * DuckDB rounds all of them if one is a double.
   */
  List<String> listable() {
    return switch (this) {
      case LONG, DECIMAL -> literals().stream().filter(literal -> !literal.contains("e")).toList();
      case DATE, TIMESTAMP, TIMESTAMPTZ -> samples().stream().map(this::literal).toList();
      default -> literals();
    };
  }

  private String literal(String sample) {
    return switch (this) {
      case BOOLEAN, INT, LONG, DECIMAL -> sample;
      case FLOAT, DOUBLE -> isFinite(sample) ? sample : "CAST('" + sample + "' AS DOUBLE)";
      case STRING -> "'" + sample.replace("'", "''") + "'";
      case BINARY -> "x'" + sample + "'";
      case DATE -> "DATE '" + sample + "'";
      case TIME -> "TIME '" + sample.substring(0, Math.min(sample.length(), 12)) + "'";
      case TIMESTAMP, TIMESTAMPTZ -> "TIMESTAMP '" + sample + "'";
    };
  }

  private static boolean isFinite(String sample) {
    return Double.isFinite(Double.parseDouble(sample));
  }
}
