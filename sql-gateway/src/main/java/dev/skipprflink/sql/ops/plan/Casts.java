package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.ops.runtime.Numbers;
import dev.skipprflink.sql.ops.runtime.Texts;
import dev.skipprflink.sql.ops.runtime.Times;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.data.StringData;

/** Converts values. A conversion that could fail is checked, and fails the row. */
final class Casts {
  private static final ColumnType ANY_LONG = ColumnType.decimal(19, 0);

  private Casts() {}

  static RexNode cast(RexNode value, RelDataType to) {
    if (RexLiteral.isNullLiteral(value)) {
      return Rex.nothing(to);
    }
    if (Types.same(value.getType(), to)) {
      return value;
    }
    RexNode converted =
        Types.isText(value.getType())
            ? fromText(value, to)
            : switch (to.getSqlTypeName()) {
              case VARCHAR -> toText(value);
              case BOOLEAN ->
                  Types.isNumber(value.getType())
                      ? Rex.test(
                          SqlStdOperatorTable.NOT_EQUALS,
                          cast(value, Rex.DOUBLE),
                          Rex.literal(new BigDecimal("0.0")))
                      : null;
              case INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL -> toNumber(value, to);
              case DATE, TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> toTime(value, to);
              default -> null;
            };
    if (converted == null) {
      boolean epoch = Types.isNumber(value.getType()) && Types.isDated(to);
      throw new Misuse(
          "Cannot convert "
              + Types.name(value.getType())
              + " to "
              + Types.name(to)
              + "."
              + (epoch ? " Derive it with to_timestamp_seconds or to_timestamp_millis." : ""));
    }
    return converted;
  }

  /** Null where the conversion fails, though not where the value itself does. */
  static RexNode tryCast(RexNode value, RelDataType to) {
    // Hidden behind a cast, a literal is not judged until a row comes.
    RexNode opaque =
        value instanceof RexLiteral && Types.isText(value.getType())
            ? Rex.convert(value, Rex.TEXT)
            : value;
    return Rex.with(opaque, each -> Rex.call(to, Generator.TRY, cast(each, to)));
  }

  private static RexNode fromText(RexNode text, RelDataType to) {
    Optional<StringData> constant = Rex.constant(text, String.class).map(StringData::fromString);
    return switch (to.getSqlTypeName()) {
      case VARCHAR -> text;
      case VARBINARY -> Rex.convert(text, to);
      case BOOLEAN ->
          constant
              .map(Texts::parseBoolean)
              .map(Rex::literal)
              .orElseGet(() -> Rex.invoke(to, Texts.class, "parseBoolean", text));
      case BIGINT ->
          constant
              .map(Numbers::parseLong)
              .map(Rex::whole)
              .orElseGet(() -> Rex.invoke(to, Numbers.class, "parseLong", text));
      case INTEGER -> cast(cast(text, Rex.LONG), to);
      case FLOAT -> cast(cast(text, Rex.DOUBLE), to);
      case DOUBLE -> {
        constant.ifPresent(Numbers::parseDouble);
        yield Rex.invoke(to, Numbers.class, "parseDouble", text);
      }
      case DECIMAL -> toDecimal("parseDecimal", text, to);
      case DATE ->
          constant
              .map(Times::parseDate)
              .map(day -> Rex.invoke(to, Times.class, "inRange", Rex.integer(day)))
              .orElseGet(() -> Rex.invoke(to, Times.class, "parseDate", text));
      case TIME -> {
        constant.ifPresent(Times::parseTime);
        yield Rex.invoke(to, Times.class, "parseTime", text);
      }
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          constant
              .map(Times::parse)
              .map(
                  time ->
                      Rex.invoke(
                          to,
                          Times.class,
                          "fromEpoch",
                          Rex.whole(Times.micros(time)),
                          Rex.whole(1_000_000)))
              .orElseGet(() -> Rex.invoke(to, Times.class, "parse", text));
      default -> null;
    };
  }

  private static RexNode toText(RexNode value) {
    return switch (Rex.kind(value)) {
      case BOOLEAN ->
          Rex.with(
              value,
              truth ->
                  Rex.choose(
                      truth,
                      Rex.literal("true"),
                      Rex.choose(
                          Rex.test(SqlStdOperatorTable.NOT, truth),
                          Rex.literal("false"),
                          Rex.nothing(Rex.TEXT))));
      case DOUBLE -> Rex.invoke(Rex.TEXT, Numbers.class, "doubleToText", value);
      case FLOAT -> Rex.invoke(Rex.TEXT, Numbers.class, "floatToText", value);
      case VARBINARY -> Rex.invoke(Rex.TEXT, Texts.class, "decode", value);
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          Rex.invoke(
              Rex.TEXT,
              Times.class,
              "toText",
              value,
              Rex.literal(Rex.kind(value) != SqlTypeName.TIMESTAMP));
      case TIME -> Rex.invoke(Rex.TEXT, Times.class, "timeToText", value);
      case INTEGER, BIGINT, DECIMAL, DATE -> Rex.convert(value, Rex.TEXT);
      default -> null;
    };
  }

  private static RexNode toNumber(RexNode value, RelDataType to) {
    SqlTypeName from = Rex.kind(value);
    if (from == SqlTypeName.BOOLEAN || from == SqlTypeName.INTEGER) {
      return cast(Rex.convert(value, Rex.LONG), to);
    }
    if (!Types.isNumber(value.getType())) {
      return null;
    }
    boolean decimal = from == SqlTypeName.DECIMAL;
    return switch (to.getSqlTypeName()) {
      case INTEGER ->
          Rex.constant(value, BigDecimal.class)
              .filter(number -> from == SqlTypeName.BIGINT)
              .map(BigDecimal::longValue)
              .filter(number -> number == number.intValue())
              .map(number -> Rex.integer(number.intValue()))
              .orElseGet(() -> Rex.invoke(to, Numbers.class, "toInt", cast(value, Rex.LONG)));
      case BIGINT ->
          Rex.invoke(to, Numbers.class, decimal ? "decimalToLong" : "doubleToLong", value);
      case FLOAT -> Rex.invoke(to, Numbers.class, "toFloat", cast(value, Rex.DOUBLE));
      case DOUBLE ->
          decimal
              ? Rex.invoke(to, Numbers.class, "decimalToDouble", value)
              : Rex.convert(value, to);
      default -> {
        RexNode exact = Types.exact(value);
        yield switch (Rex.kind(exact)) {
          case DECIMAL -> toDecimal("rescale", exact, to);
          case BIGINT -> toDecimal("rescale", Rex.convert(exact, Rex.type(ANY_LONG)), to);
          case FLOAT -> cast(toText(exact), to);
          default -> toDecimal("doubleToDecimal", exact, to);
        };
      }
    };
  }

  private static RexNode toDecimal(String method, RexNode value, RelDataType to) {
    return Rex.invoke(
        to,
        Numbers.class,
        method,
        value,
        Rex.integer(to.getPrecision()),
        Rex.integer(to.getScale()));
  }

  private static RexNode toTime(RexNode value, RelDataType to) {
    if (!Types.isDated(value.getType())) {
      return null;
    }
    RexNode timestamp =
        Rex.kind(value) == SqlTypeName.DATE ? Rex.convert(value, Rex.TIMESTAMP) : value;
    return Rex.invoke(
        to,
        Times.class,
        switch (to.getSqlTypeName()) {
          case DATE -> "toDate";
          case TIME -> "toTime";
          default -> "same";
        },
        timestamp);
  }
}
