package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.infer.ColumnNames.Paths;
import dev.skipprflink.job.decode.rules.Siblings;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Turns shapes into columns, and adds them to a saved schema whose own columns stay as they are.
 */
final class SchemaExtension {
  private static final String SIBLING_SUFFIX = "_double";

  private final ColumnNames names;
  private final Set<Slot> newSiblings;
  private int lastId;

  private SchemaExtension(TableSchema saved, Set<Slot> newSiblings) {
    this.names = new ColumnNames(saved);
    this.newSiblings = newSiblings;
    this.lastId = saved.lastId();
  }

  static TableSchema of(TableSchema saved, Shape root, Set<Slot> newSiblings) {
    SchemaExtension extension = new SchemaExtension(saved, newSiblings);
    List<Column> columns = extension.fields(saved.columns(), root, Paths.ROOT);
    return saved.with(columns, extension.lastId);
  }

  private List<Column> fields(List<Column> saved, Shape record, Paths paths) {
    List<Column> columns = new ArrayList<>(saved);
    for (Shape field : record.fields()) {
      if (field.saved != null) {
        Column column = saved.get(field.saved.position());
        columns.set(field.saved.position(), extend(column, field, paths.field(column.name())));
      } else if (field.kind != null) {
        String name = names.take(paths, Siblings.nameOf(field.key()), arrays(field));
        columns.add(create(name, field, paths.field(name)));
      }
    }
    for (Shape field : record.fields()) {
      if (newSiblings.contains(field.saved)) {
        Column longs = saved.get(field.saved.position());
        columns.add(
            sibling(names.take(paths, longs.name() + SIBLING_SUFFIX, arrays(field)), longs));
      }
    }
    return columns;
  }

  private Column extend(Column saved, Shape shape, Paths paths) {
    List<Column> children = saved.children();
    if (saved.kind() == Kind.RECORD) {
      children = fields(children, shape, paths);
    } else if (saved.kind() == Kind.ARRAY) {
      children = List.of(extend(saved.element(), shape.element, paths.element(shape.element.kind)));
    }
    return saved.withChildren(children);
  }

  private Column create(String name, Shape shape, Paths paths) {
    int id = ++lastId;
    List<Column> children = List.of();
    if (shape.kind == Kind.RECORD) {
      children = fields(List.of(), shape, paths);
    } else if (shape.kind == Kind.ARRAY) {
      children = List.of(create(Column.ELEMENT, shape.element, paths.element(shape.element.kind)));
    }
    return new Column(id, name, Siblings.sourceOf(shape.key()), shape.type(), children);
  }

  private Column sibling(String name, Column longs) {
    int id = ++lastId;
    if (longs.kind() == Kind.ARRAY) {
      Column element = sibling(Column.ELEMENT, longs.element());
      return new Column(id, name, longs.source(), ColumnType.ARRAY, List.of(element));
    }
    return new Column(id, name, longs.source(), ColumnType.DOUBLE, List.of());
  }

  private static int arrays(Shape shape) {
    return shape.kind == Kind.ARRAY ? 1 + arrays(shape.element) : 0;
  }
}
