package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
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
  private final Map<Integer, String> renamed = new TreeMap<>();
  private final Map<Integer, Column> widened = new TreeMap<>();
  private final Map<Integer, ColumnType> widerThere = new HashMap<>();
  private final Map<Integer, Integer> overtaking = new TreeMap<>();
  private final IntPredicate keepsItsName;
  private final PendingAlterations pending;

  /**
   * @param revision the last that the table has followed
   * @param keepsItsName whether the field with this id must not give its name to another
   * @param table names the table in errors
   */
  ColumnLinks(
      TableSchema ours,
      Schema theirs,
      List<Link> stored,
      int revision,
      IntPredicate keepsItsName,
      String table) {
    this.keepsItsName = keepsItsName;
    stored.forEach(link -> this.stored.put(link.column(), link));
    this.table = table;
    this.pending = new PendingAlterations(ours.alterations(), revision, this::storedField);
    match(Alterations.ROW, ours.columns(), theirs.columns(), Optional.empty());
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

  /** All else here is as it will be once the table has followed these. */
  PendingAlterations pending() {
    return pending;
  }

  List<Missing> missing() {
    return missing;
  }

  /** The new names of the fields that must make way for a column of another type, by field. */
  Map<Integer, String> renamed() {
    return renamed;
  }

  /** The columns that have become wider than their fields, by field. */
  Map<Integer, Column> widened() {
    return widened;
  }

  /** Fields that must move before others: of those with one source, the first takes its values. */
  Map<Integer, Integer> overtaking() {
    return overtaking;
  }

  /** The columns, with the table's type wherever that is wider than ours. */
  List<Column> atLeastAsWide(List<Column> columns) {
    return widerThere.isEmpty()
        ? columns
        : columns.stream()
            .map(
                column ->
                    column
                        .withType(widerThere.getOrDefault(column.id(), column.type()))
                        .withChildren(atLeastAsWide(column.children())))
            .toList();
  }

  Optional<Integer> fieldId(Column column) {
    return Optional.ofNullable(links.get(column.id())).map(Link::field);
  }

  private Optional<Integer> storedField(Column column) {
    return Optional.ofNullable(stored.get(column.id()))
        .filter(link -> link.source().equals(column.source()))
        .map(Link::field);
  }

  private void match(
      int record, List<Column> columns, List<Types.NestedField> present, Optional<Integer> parent) {
    List<Types.NestedField> fields = pending.in(record, columns, present);
    Map<Integer, Types.NestedField> byId = new HashMap<>();
    Map<String, Types.NestedField> byName = new HashMap<>();
    Map<String, Types.NestedField> byExactName = new HashMap<>();
    for (Types.NestedField field : fields) {
      byId.put(field.fieldId(), field);
      byExactName.put(field.name(), field);
      byName.put(fold(field.name()), field);
    }
    Map<Integer, Types.NestedField> linked = new HashMap<>();
    Map<Integer, Column> owners = new HashMap<>();
    for (Column column : columns) {
      storedField(column)
          .map(byId::remove)
          .ifPresent(
              field -> {
                linked.put(column.id(), field);
                owners.put(field.fieldId(), column);
              });
    }
    for (Column ours : columns) {
      if (ours.form() == Adopted.Form.UNSUPPORTED) {
        continue;
      }
      Column column = ours;
      Types.NestedField field = linked.get(column.id());
      if (field == null) {
        field = byExactName.getOrDefault(column.nameInTable(), byName.get(fold(column.name())));
        Column owner = field == null ? null : owners.get(field.fieldId());
        if (owner != null && owner.source().equals(column.source())) {
          // The field is the one that this column replaces.
          if (keepsItsName.test(field.fieldId())) {
            column = column.named(column.name() + "_" + column.id());
            field = byName.get(fold(column.name()));
          } else {
            renamed.put(field.fieldId(), freeName(owner, byName.keySet()));
            field = null;
          }
        }
        if (field != null && byId.remove(field.fieldId()) == null) {
          throw conflict(column, "another of this pipeline's columns has that name there");
        }
      }
      if (field == null) {
        missing.add(new Missing(parent, column));
      } else {
        link(column, field, linked.containsKey(column.id()));
      }
    }
    findOvertaking(columns, fields);
    findSwappedNames(columns, linked, byName, owners);
  }

  /** A sibling that has taken the place of its column takes its name in the table too. */
  private void findSwappedNames(
      List<Column> columns,
      Map<Integer, Types.NestedField> linked,
      Map<String, Types.NestedField> byName,
      Map<Integer, Column> owners) {
    Set<String> sources = new HashSet<>();
    for (Column column : columns) {
      Types.NestedField own = linked.get(column.id());
      Types.NestedField holder = byName.get(fold(column.name()));
      Column owner = holder == null ? null : owners.get(holder.fieldId());
      if (sources.add(column.source())
          && own != null
          && owner != null
          && owner.id() != column.id()
          && owner.source().equals(column.source())
          && !keepsItsName.test(own.fieldId())
          && !keepsItsName.test(holder.fieldId())) {
        renamed.put(own.fieldId(), column.name());
        renamed.put(holder.fieldId(), freeName(owner, byName.keySet()));
      }
    }
  }

  private static String freeName(Column column, Set<String> taken) {
    String name = column.name();
    while (taken.contains(fold(name))) {
      name += "_" + column.id();
    }
    return name;
  }

  private void findOvertaking(List<Column> columns, List<Types.NestedField> fields) {
    Map<String, Integer> ourFirst = new HashMap<>();
    Map<Integer, String> sources = new HashMap<>();
    for (Column column : columns) {
      fieldId(column)
          .ifPresent(
              field -> {
                ourFirst.putIfAbsent(column.source(), field);
                sources.put(field, column.source());
              });
    }
    for (Types.NestedField field : fields) {
      Integer first = ourFirst.remove(sources.get(field.fieldId()));
      if (first != null && first != field.fieldId()) {
        overtaking.put(first, field.fieldId());
      }
    }
  }

  /** An int or a float is promoted only if the field {@code wasOurs}, and not found by its name. */
  private void link(Column column, Types.NestedField field, boolean wasOurs) {
    BiPredicate<ColumnType, ColumnType> widens =
        wasOurs ? ColumnType::promotesTo : ColumnType::widensTo;

    Optional<ColumnType> theirs =
        Optional.of(IcebergTypes.heldAs(field.type())).filter(type -> hasForm(field, column));
    if (theirs.filter(type -> widens.test(type, column.type())).isPresent()) {
      widened.put(field.fieldId(), column);
    } else if (theirs.filter(type -> widens.test(column.type(), type)).isPresent()) {
      widerThere.put(column.id(), theirs.get());
    } else if (!theirs.equals(Optional.of(column.type()))) {
      throw conflict(
          column, "there it is " + (field.isRequired() ? "a required " : "") + field.type());
    }
    links.put(column.id(), new Link(column.id(), column.source(), field.fieldId()));
    // Iceberg has no field for a map's entry.
    Column parent = column.form() == Adopted.Form.MAP ? column.element() : column;
    match(
        parent.id(),
        parent.children(),
        IcebergTypes.children(field.type()),
        Optional.of(field.fieldId()));
  }

  /** Whether the column's values are held to all that the field demands besides their type. */
  private static boolean hasForm(Types.NestedField field, Column column) {
    return (field.isOptional() || column.required())
        && IcebergTypes.form(field.type()) == column.form()
        && !(field.type() instanceof Types.FixedType fixed
            && fixed.length() != column.adopted().length());
  }

  /** Equal for two names that count as one in a table. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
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
            + ". Rename that column in the table, or point the sink at another namespace. The rows wait in the log.");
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
