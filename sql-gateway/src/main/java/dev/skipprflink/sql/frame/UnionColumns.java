package dev.skipprflink.sql.frame;

import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.result.Cells;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The columns that hold the rows of several tables, and how each table's fill them. Names ignore
 * case.
 */
final class UnionColumns {
  private UnionColumns() {}

  /**
   * Records have the fields of both. Of two other types it takes the one that holds the other, or
   * else text.
   */
  static List<Column> of(List<Column> first, List<Column> second) {
    Map<String, Column> others = byName(second);
    List<Column> union = new ArrayList<>();
    for (Column column : first) {
      Column other = others.remove(column.name());
      union.add(other == null ? column : of(column, other));
    }
    second.stream().filter(column -> others.containsKey(column.name())).forEach(union::add);
    return union;
  }

  /** Absent if a value must be converted to fit, or is stored otherwise than Arrow holds it. */
  static Optional<List<WantedColumn>> asStored(List<Column> union, List<Column> own) {
    Map<String, Column> byName = byName(own);
    List<WantedColumn> wanted = new ArrayList<>();
    for (Column target : union) {
      Column source = byName.get(target.name());
      if (source == null) {
        wanted.add(WantedColumn.absent(target));
        continue;
      }
      Optional<List<WantedColumn>> children = asStored(target.children(), source.children());
      if (children.isEmpty() || !source.type().equals(target.type())) {
        return Optional.empty();
      }
      wanted.add(new WantedColumn(target, source.id(), children.get()));
    }
    return Optional.of(wanted);
  }

  /** Whether every value is stored as Arrow holds it, and as SQL shows it. */
  static boolean arePlain(List<Column> columns) {
    return columns.stream()
        .allMatch(
            column ->
                column.form() == Adopted.Form.PLAIN
                    && column.kind() != ColumnType.Kind.TIME
                    && arePlain(column.children()));
  }

  /** Turns a table's row into one of the union. */
  static UnaryOperator<List<Object>> conversion(List<Column> union, List<Column> own) {
    Map<String, Integer> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    own.forEach(column -> places.put(column.name(), places.size()));
    List<Function<List<Object>, Object>> cells = new ArrayList<>();
    for (Column target : union) {
      Integer place = places.get(target.name());
      UnaryOperator<Object> convert = place == null ? null : conversion(target, own.get(place));
      cells.add(row -> place == null ? null : convert.apply(row.get(place)));
    }
    return row -> cells.stream().map(cell -> cell.apply(row)).toList();
  }

  private static Column of(Column first, Column second) {
    if (first.kind() == second.kind() && hasInnerColumns(first) && hasInnerColumns(second)) {
      return first.withChildren(of(first.children(), second.children()));
    } else if (FlinkTypes.of(first).equals(FlinkTypes.of(second))
        || second.type().promotesTo(first.type())) {
      return first;
    }
    return Column.of(
        first.id(),
        first.name(),
        first.type().promotesTo(second.type()) ? second.type() : ColumnType.STRING);
  }

  private static UnaryOperator<Object> conversion(Column target, Column source) {
    if (FlinkTypes.of(target).equals(FlinkTypes.of(source))) {
      return UnaryOperator.identity();
    }
    UnaryOperator<Object> convert =
        switch (target.kind()) {
          case LONG -> value -> ((Number) value).longValue();
          case DOUBLE -> value -> ((Number) value).doubleValue();
          case STRING -> Cells::text;
          case ARRAY -> {
            UnaryOperator<Object> element = conversion(target.element(), source.element());
            yield value -> ((List<?>) value).stream().map(element).toList();
          }
          case RECORD -> recordConversion(target.children(), source.children());
          default -> UnaryOperator.identity();
        };
    return value -> value == null ? null : convert.apply(value);
  }

  private static UnaryOperator<Object> recordConversion(List<Column> union, List<Column> own) {
    UnaryOperator<List<Object>> fields = conversion(union, own);
    return value -> {
      Iterator<Object> values =
          fields.apply(new ArrayList<>(((Map<?, ?>) value).values())).iterator();
      Map<String, Object> record = new LinkedHashMap<>();
      union.forEach(field -> record.put(field.name(), values.next()));
      return record;
    };
  }

  private static boolean hasInnerColumns(Column column) {
    return !column.children().isEmpty() && column.form() != Adopted.Form.MAP;
  }

  private static Map<String, Column> byName(List<Column> columns) {
    Map<String, Column> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach(column -> byName.put(column.name(), column));
    return byName;
  }
}
