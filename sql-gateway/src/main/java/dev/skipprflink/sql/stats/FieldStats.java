package dev.skipprflink.sql.stats;

import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;

/** The figures of one field and of those inside it, gathered from Flink's internal values. */
abstract class FieldStats {
  private final String name;
  private final String type;
  private long nulls;
  private long values;

  FieldStats(String name, Column column) {
    this.name = name;
    this.type = column.kind() == ColumnType.Kind.RECORD ? "ROW" : typeOf(column).asSummaryString();
  }

  /** {@code name} is the field's whole path. */
  static FieldStats of(String name, Column column) {
    return switch (column.kind()) {
      case RECORD -> new OfRecord(name, column);
      case ARRAY -> new OfArray(name, column);
      case STRING, BINARY -> new BytesStats(name, column);
      default -> new OrderedStats(name, column);
    };
  }

  static LogicalType typeOf(Column column) {
    return FlinkTypes.of(column).getLogicalType();
  }

  /** The value may be null, and need not outlive the call. */
  final void add(Object value) {
    if (value == null) {
      nulls++;
      addNull();
    } else {
      values++;
      addValue(value);
    }
  }

  /** Appends its own figures, and then those of the fields inside it. */
  final void report(List<Map<String, Object>> fields) {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("name", name);
    figures.put("type", type);
    figures.put("values", values);
    figures.put("nulls", nulls);
    describe(figures);
    fields.add(figures);
    inner().forEach(field -> field.report(fields));
  }

  void addNull() {}

  abstract void addValue(Object value);

  void describe(Map<String, Object> figures) {}

  List<FieldStats> inner() {
    return List.of();
  }

  /** The fields of a row, or of a record. */
  static final class Fields {
    private final List<FieldStats> stats;
    private final RowData.FieldGetter[] getters;

    Fields(String prefix, List<Column> columns) {
      stats =
          columns.stream().map(each -> of(prefix + TableName.typed(each.name()), each)).toList();
      getters =
          IntStream.range(0, columns.size())
              .mapToObj(i -> RowData.createFieldGetter(typeOf(columns.get(i)), i))
              .toArray(RowData.FieldGetter[]::new);
    }

    void add(RowData row) {
      for (int i = 0; i < getters.length; i++) {
        stats.get(i).add(getters[i].getFieldOrNull(row));
      }
    }

    List<FieldStats> stats() {
      return stats;
    }
  }

  private static final class OfRecord extends FieldStats {
    private final Fields fields;

    OfRecord(String name, Column column) {
      super(name, column);
      fields = new Fields(name + ".", column.children());
    }

    /** As in SQL, the fields of a null record are null. */
    @Override
    void addNull() {
      inner().forEach(field -> field.add(null));
    }

    @Override
    void addValue(Object value) {
      fields.add((RowData) value);
    }

    @Override
    List<FieldStats> inner() {
      return fields.stats();
    }
  }

  /** An array has its elements inside, and a map its keys and its values. */
  private static final class OfArray extends FieldStats {
    private final Lengths lengths = new Lengths();
    private final List<FieldStats> parts;
    private final List<ArrayData.ElementGetter> getters;

    OfArray(String name, Column column) {
      super(name, column);
      boolean isMap = column.form() == Adopted.Form.MAP;
      List<Column> columns = isMap ? column.element().children() : column.children();
      parts =
          isMap
              ? List.of(of(name + "[].key", columns.get(0)), of(name + "[].value", columns.get(1)))
              : List.of(of(name + "[]", column.element()));
      getters = columns.stream().map(part -> ArrayData.createElementGetter(typeOf(part))).toList();
    }

    @Override
    void addValue(Object value) {
      if (value instanceof MapData map) {
        lengths.add(map.size());
        addAll(0, map.keyArray());
        addAll(1, map.valueArray());
      } else {
        lengths.add(((ArrayData) value).size());
        addAll(0, (ArrayData) value);
      }
    }

    private void addAll(int part, ArrayData elements) {
      for (int i = 0; i < elements.size(); i++) {
        parts.get(part).add(getters.get(part).getElementOrNull(elements, i));
      }
    }

    @Override
    void describe(Map<String, Object> figures) {
      lengths.describe(figures, "length");
    }

    @Override
    List<FieldStats> inner() {
      return parts;
    }
  }
}
