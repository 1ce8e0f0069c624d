package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Which Iceberg field each of our columns is. Iceberg assigns its own ids, so a table property
 * links the two. A link counts only if its source matches too, since a log that was restored or
 * replaced may have given the id to another column. A column with no link is matched by name.
 */
final class ColumnLinks {
  /** The stored form of one link. */
  record Link(int column, String source, int field) {}

  /** A column that the table lacks, and the field to add it to, unless it is at the top. */
  record Missing(Optional<Integer> parentField, Column column) {}

  private final Map<Integer, Link> stored = new HashMap<>();
  private final String table;
  private final Map<Integer, Link> links = new TreeMap<>();
  private final List<Missing> missing = new ArrayList<>();

  /** {@code table} names the table in errors. */
  ColumnLinks(TableSchema ours, Schema theirs, List<Link> stored, String table) {
    stored.forEach(link -> this.stored.put(link.column(), link));
    this.table = table;
    match(ours.columns(), theirs.columns(), Optional.empty());
  }

  /** Our schema as the table remembers it: its linked fields, under our ids. */
  static TableSchema schemaOf(Schema theirs, List<Link> stored) {
    Map<Integer, Link> byField = new HashMap<>();
    stored.forEach(link -> byField.put(link.field(), link));
    return new TableSchema(
        columnsOf(theirs.columns(), byField),
        stored.stream().mapToInt(Link::column).max().orElse(0));
  }

  List<Link> links() {
    return List.copyOf(links.values());
  }

  List<Missing> missing() {
    return missing;
  }

  Optional<Integer> fieldId(Column column) {
    return Optional.ofNullable(links.get(column.id())).map(Link::field);
  }

  private void match(
      List<Column> columns, List<Types.NestedField> fields, Optional<Integer> parent) {
    Map<Integer, Types.NestedField> byId = new HashMap<>();
    Map<String, Types.NestedField> byName = new HashMap<>();
    for (Types.NestedField field : fields) {
      byId.put(field.fieldId(), field);
      byName.put(field.name().toLowerCase(Locale.ROOT), field);
    }
    Map<Integer, Types.NestedField> linked = new HashMap<>();
    for (Column column : columns) {
      Link link = stored.get(column.id());
      if (link != null && link.source().equals(column.source()) && byId.containsKey(link.field())) {
        linked.put(column.id(), byId.remove(link.field()));
      }
    }
    for (Column column : columns) {
      Types.NestedField field = linked.get(column.id());
      if (field == null) {
        field = byName.get(column.name().toLowerCase(Locale.ROOT));
        if (field != null && byId.remove(field.fieldId()) == null) {
          throw conflict(column, "another of this pipeline's columns has that name there");
        }
      }
      if (field == null) {
        missing.add(new Missing(parent, column));
      } else {
        link(column, field);
      }
    }
  }

  private void link(Column column, Types.NestedField field) {
    if (!IcebergTypes.columnType(field.type()).equals(Optional.of(column.type()))
        || field.isRequired()) {
      throw conflict(
          column, "there it is " + (field.isRequired() ? "a required " : "") + field.type());
    }
    links.put(column.id(), new Link(column.id(), column.source(), field.fieldId()));
    match(column.children(), IcebergTypes.children(field.type()), Optional.of(field.fieldId()));
  }

  private SkipprException conflict(Column column, String why) {
    return new SkipprException(
        "Column '"
            + column.name()
            + "' ("
            + column.type()
            + ") does not fit "
            + table
            + ": "
            + why
            + ". Rename that column in the table, or give the sink another table_namespace. The rows wait in the log.");
  }

  private static List<Column> columnsOf(
      List<Types.NestedField> fields, Map<Integer, Link> byField) {
    List<Column> columns = new ArrayList<>();
    for (Types.NestedField field : fields) {
      Link link = byField.get(field.fieldId());
      Optional<ColumnType> type = IcebergTypes.columnType(field.type());
      List<Column> children = columnsOf(IcebergTypes.children(field.type()), byField);
      if (link != null && type.isPresent() && field.type().isNestedType() != children.isEmpty()) {
        columns.add(new Column(link.column(), field.name(), link.source(), type.get(), children));
      }
    }
    return columns;
  }
}
