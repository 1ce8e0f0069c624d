package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Which types go together, and which columns they make. */
final class Types {
  private static final int LONG_DIGITS = 19;

  private Types() {}

  static boolean isText(RelDataType type) {
    return SqlTypeUtil.isCharacter(type);
  }

  static boolean isNumber(RelDataType type) {
    return SqlTypeUtil.isNumeric(type);
  }

  static boolean isDated(RelDataType type) {
    return SqlTypeUtil.isDatetime(type) && type.getSqlTypeName() != SqlTypeName.TIME;
  }

  static boolean same(RelDataType a, RelDataType b) {
    return SqlTypeUtil.equalSansNullability(Rex.TYPES, a, b);
  }

  /** A literal with a fraction as the decimal that was written, where one can hold it. */
  static RexNode exact(RexNode value) {
    return Rex.constant(value, BigDecimal.class)
        .filter(number -> Rex.kind(value) == SqlTypeName.DOUBLE)
        .filter(number -> Math.max(number.precision(), number.scale()) <= ColumnType.MAX_PRECISION)
        .map(Rex::decimal)
        .orElse(value);
  }

  /** Beside a decimal, literals stay exact. */
  static List<RexNode> exactBesideDecimals(List<RexNode> values) {
    return values.stream().anyMatch(value -> Rex.kind(value) == SqlTypeName.DECIMAL)
        ? values.stream().map(Types::exact).toList()
        : values;
  }

  /** The values in one type, to be compared. Text is read as what it is compared with. */
  static List<RexNode> comparable(List<RexNode> values) {
    List<RexNode> unified = unified(values, false);
    RelDataType type = unified.get(0).getType();
    if (type.isStruct() || type.getComponentType() != null) {
      throw new Misuse("Cannot compare a whole " + name(type) + ". Compare its parts.");
    }
    return unified;
  }

  /** The values in one type, as the outcomes of one choice. Numbers beside text become text. */
  static List<RexNode> alternatives(List<RexNode> values) {
    return unified(values, true);
  }

  private static List<RexNode> unified(List<RexNode> given, boolean textWins) {
    List<RexNode> values = exactBesideDecimals(given);
    List<RelDataType> types =
        values.stream()
            .map(RexNode::getType)
            .filter(type -> type.getSqlTypeName() != SqlTypeName.NULL)
            .toList();
    if (types.isEmpty() && textWins) {
      return values;
    }
    RelDataType common =
        types.stream().filter(type -> !isText(type)).reduce(Types::wider).orElse(Rex.TEXT);
    if (types.stream().anyMatch(Types::isText)) {
      if (textWins && !SqlTypeUtil.isDatetime(common)) {
        common = Rex.TEXT;
      } else if (!textWins
          && common.getSqlTypeName() == SqlTypeName.DATE
          && values.stream().anyMatch(Types::mayHoldTimeOfDay)) {
        common = Rex.TIMESTAMP;
      } else if (common.getSqlTypeName() == SqlTypeName.DECIMAL) {
        // The column's own scale would round the text before it is compared.
        int whole = Math.max(common.getPrecision() - common.getScale(), LONG_DIGITS + 1);
        common =
            Rex.type(
                ColumnType.decimal(
                    ColumnType.MAX_PRECISION,
                    Math.max(common.getScale(), ColumnType.MAX_PRECISION - whole)));
      }
    }
    RelDataType target = common;
    return values.stream().map(value -> Casts.cast(value, target)).toList();
  }

  private static boolean mayHoldTimeOfDay(RexNode value) {
    return isText(value.getType())
        && Rex.constant(value, String.class).map(text -> text.contains(":")).orElse(true);
  }

  static RelDataType wider(RelDataType a, RelDataType b) {
    if (same(a, b)) {
      return a;
    }
    if (SqlTypeUtil.isIntType(a) && SqlTypeUtil.isIntType(b)) {
      return Rex.LONG;
    }
    if (SqlTypeUtil.isExactNumeric(a) && SqlTypeUtil.isExactNumeric(b)) {
      int scale = Math.max(a.getScale(), b.getScale());
      int whole = Math.max(a.getPrecision() - a.getScale(), b.getPrecision() - b.getScale());
      return Rex.type(ColumnType.decimal(Math.min(whole + scale, ColumnType.MAX_PRECISION), scale));
    }
    if (isNumber(a) && isNumber(b)) {
      return Rex.DOUBLE;
    }
    if (isDated(a) && isDated(b)) {
      return same(a, Rex.TIMESTAMPTZ) || same(b, Rex.TIMESTAMPTZ) ? Rex.TIMESTAMPTZ : Rex.TIMESTAMP;
    }
    throw new Misuse(
        "The types " + name(a) + " and " + name(b) + " do not go together. Cast one of them.");
  }

  static String name(RelDataType type) {
    return columnType(type)
        .map(ColumnType::toString)
        .orElse(
            SqlTypeUtil.isInterval(type)
                ? "interval"
                : type.getSqlTypeName().getName().toLowerCase(Locale.ROOT));
  }

  /** The column that holds values of this type. Each id is the next of {@code ids}. */
  static Column column(String name, RelDataType type, AtomicInteger ids) {
    ColumnType held =
        columnType(type)
            .orElseThrow(
                () ->
                    new Misuse(
                        "No column can hold a value of the type "
                            + name(type)
                            + ". Cast it, as in NULL::string."));
    List<Column> children =
        type.isStruct()
            ? type.getFieldList().stream()
                .map(field -> column(field.getName(), field.getType(), ids))
                .toList()
            : Stream.ofNullable(type.getComponentType())
                .map(element -> column(Column.ELEMENT, element, ids))
                .toList();
    return new Column(ids.incrementAndGet(), name, name, held, children);
  }

  static Optional<ColumnType> columnType(RelDataType type) {
    return Optional.ofNullable(
        switch (type.getSqlTypeName()) {
          case BOOLEAN -> ColumnType.BOOLEAN;
          case TINYINT, SMALLINT, INTEGER -> ColumnType.INT;
          case BIGINT -> ColumnType.LONG;
          case FLOAT, REAL -> ColumnType.FLOAT;
          case DOUBLE -> ColumnType.DOUBLE;
          case DECIMAL -> ColumnType.decimal(type.getPrecision(), type.getScale());
          case CHAR, VARCHAR -> ColumnType.STRING;
          case BINARY, VARBINARY -> ColumnType.BINARY;
          case DATE -> ColumnType.DATE;
          case TIME -> ColumnType.TIME;
          case TIMESTAMP -> ColumnType.TIMESTAMP;
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ColumnType.TIMESTAMPTZ;
          case ROW -> ColumnType.RECORD;
          case ARRAY -> ColumnType.ARRAY;
          default -> null;
        });
  }
}
