package dev.skipprflink.connector.iceberg;

import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/** All the columns of a table that the pipeline did not create, as the log can hold them. */
final class TableColumns {
  private final Map<Integer, String> sources = new HashMap<>();
  private final Map<Integer, Integer> ids = new HashMap<>();
  private final IntPredicate isDerived;
  private int lastId;

  private TableColumns(IntPredicate isDerived) {
    this.isDerived = isDerived;
  }

  /**
   * @param own this pipeline's links, whose column ids are kept
   * @param all every pipeline's links, which say what key fills a column of another name
   */
  static TableSchema of(
      Schema schema,
      List<ColumnLinks.Link> own,
      List<ColumnLinks.Link> all,
      IntPredicate isDerived,
      int lastRemovedId) {
    TableColumns columns = new TableColumns(isDerived);
    Stream.concat(all.stream(), own.stream())
        .forEach(link -> columns.sources.put(link.field(), link.source()));
    own.forEach(link -> columns.ids.put(link.field(), link.column()));
    columns.lastId =
        own.stream().mapToInt(ColumnLinks.Link::column).reduce(lastRemovedId, Math::max);
    List<Column> top = columns.fields(schema.columns());
    return new TableSchema(top, columns.lastId);
  }

  private List<Column> fields(List<Types.NestedField> fields) {
    return fields.stream()
        .filter(field -> !isDerived.test(field.fieldId()))
        .map(this::column)
        .toList();
  }

  private Column column(Types.NestedField field) {
    int id = ids.containsKey(field.fieldId()) ? ids.get(field.fieldId()) : ++lastId;
    Adopted.Form form = IcebergTypes.form(field.type());
    List<Column> children =
        form == Adopted.Form.UNSUPPORTED ? List.of() : fields(IcebergTypes.children(field.type()));
    if (form == Adopted.Form.MAP) {
      Adopted entry = new Adopted(Column.ELEMENT, true, Adopted.Form.PLAIN, 0, null);
      children =
          List.of(
              new Column(
                  ++lastId, Column.ELEMENT, Column.ELEMENT, ColumnType.RECORD, children, entry));
    }
    return new Column(
        id,
        field.name(),
        sources.getOrDefault(field.fieldId(), field.name()),
        IcebergTypes.heldAs(field.type()),
        children,
        new Adopted(
            field.name(),
            field.isRequired(),
            form,
            field.type() instanceof Types.FixedType fixed ? fixed.length() : 0,
            form == Adopted.Form.UNSUPPORTED ? null : fallback(field)));
  }

  /** The field's write default as an input would spell it, or null. */
  private static String fallback(Types.NestedField field) {
    Object value = field.writeDefault();
    if (value == null || field.type().isNestedType()) {
      return null;
    } else if (value instanceof ByteBuffer bytes) {
      return Base64.getEncoder().encodeToString(ByteBuffers.toByteArray(bytes));
    }
    return Transforms.identity().toHumanString(field.type(), value);
  }
}
