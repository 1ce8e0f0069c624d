package dev.skipprflink.job.schema;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Replaces a schema's fields with those that a user declares. Stored values are never lost or read
 * as another type: a column that may hold some is kept, and at most renamed or widened.
 */
public final class SchemaEdit {
  /** {@code notes} tell the user wherever the schema is not simply what was declared. */
  public record Result(TableSchema schema, List<String> notes) {}

  private static final String FRACTIONS = "_double";

  private final boolean holdsRows;
  private final Set<Integer> newlyNamed = new HashSet<>();
  private final EditNotes notes = new EditNotes();
  private int lastId;

  private SchemaEdit(int lastId, boolean holdsRows) {
    this.lastId = lastId;
    this.holdsRows = holdsRows;
  }

  /**
   * A pure function, so it may run again after a lost race.
   *
   * @param holdsRows whether any row was, or may yet be, written with the saved schema
   * @throws SkipprException if a field cannot be made what was declared
   */
  public static Result apply(TableSchema saved, List<Declaration> fields, boolean holdsRows) {
    SchemaEdit edit = new SchemaEdit(saved.lastId(), holdsRows);
    List<Column> columns =
        FreeNames.give(edit.fields(saved.columns(), fields, ""), edit.newlyNamed);
    TableSchema schema = saved.with(columns, edit.lastId);
    return new Result(schema, edit.notes.about(schema));
  }

  private List<Column> fields(List<Column> saved, List<Declaration> declared, String prefix) {
    Map<String, Column> matches = match(saved, declared);
    Map<Integer, List<Column>> successors = new LinkedHashMap<>();
    saved.forEach(column -> successors.put(column.id(), holdsRows ? List.of(column) : List.of()));
    List<Column> asDeclared = new ArrayList<>();
    List<Column> added = new ArrayList<>();
    for (Declaration field : declared) {
      String path = prefix + field.name();
      Column old = matches.get(field.name());
      List<Column> columns =
          old == null
              ? create(field, field.name(), sourceOf(field, saved, path), path).stream().toList()
              : change(old, field, path);
      if (old == null) {
        added.addAll(columns);
      } else {
        successors.put(old.id(), columns);
      }
      asDeclared.addAll(columns);
      if (!field.nullable() && (old == null || !old.required())) {
        notes.notEnforced(path);
      }
    }
    Set<Integer> listed = matches.values().stream().map(Column::id).collect(Collectors.toSet());
    List<Column> omitted = saved.stream().filter(column -> !listed.contains(column.id())).toList();
    omitted.stream()
        .filter(column -> holdsRows)
        .forEach(column -> notes.kept(prefix + column.name()));
    // What `show` prints is sorted, which says nothing of the order that the user wants.
    if (!holdsRows && !isSorted(declared)) {
      return asDeclared;
    }
    return arrange(successors.values().stream().flatMap(List::stream).toList(), added, omitted);
  }

  /** By name, or else by the key in the input, since a column may have had to take another name. */
  private static Map<String, Column> match(List<Column> saved, List<Declaration> declared) {
    Map<String, Declaration> byName = new HashMap<>();
    declared.forEach(field -> byName.put(field.name(), field));
    Map<String, Column> matches = new HashMap<>();
    saved.stream()
        .filter(column -> byName.containsKey(column.name()))
        .forEach(column -> matches.put(column.name(), column));
    for (Column column : saved) {
      Declaration field = byName.get(column.source());
      if (field != null && field.source().isEmpty() && !byName.containsKey(column.name())) {
        matches.merge(
            field.name(),
            column,
            (known, other) -> known.source().equals(other.source()) ? known : other);
      }
    }
    return matches;
  }

  /**
   * The first column with a key takes its values, so a new one goes before one that was left out,
   * unless it is named as its sibling.
   */
  private static List<Column> arrange(List<Column> old, List<Column> added, List<Column> omitted) {
    Map<String, Column> firstAdded = new HashMap<>();
    added.forEach(column -> firstAdded.putIfAbsent(column.source(), column));
    Set<Column> leftOut = Set.copyOf(omitted);
    Set<Column> columns = new LinkedHashSet<>();
    for (Column column : old) {
      Column rival = firstAdded.get(column.source());
      if (rival != null
          && leftOut.contains(column)
          && !rival.name().startsWith(column.name() + "_")) {
        columns.add(rival);
      }
      columns.add(column);
    }
    columns.addAll(added);
    return List.copyOf(columns);
  }

  private String sourceOf(Declaration field, List<Column> saved, String path) {
    if (field.source().isEmpty()
        && field.name().endsWith(FRACTIONS)
        && field.type().is(ColumnType.DOUBLE)) {
      for (Column column : saved) {
        if (column.kind() == Kind.LONG && field.name().equals(column.name() + FRACTIONS)) {
          notes.takesFractions(path, column.name());
          return column.source();
        }
      }
    }
    return field.source().orElse(field.name());
  }

  /** What stands where the old column stood. */
  private List<Column> change(Column old, Declaration field, String path) {
    String source = field.source().orElse(old.source());
    if (old.form() == Adopted.Form.MAP && field.type().is(ColumnType.ARRAY)) {
      return List.of(old);
    }
    if (source.equals(old.source()) && canBecome(old, field)) {
      return become(old, field, path).stream().toList();
    }
    if (holdsRows && !source.equals(old.source())) {
      throw new SkipprException(
          "field '"
              + path
              + "' holds values of the key '"
              + old.source()
              + "', so its \"source\" cannot change. Declare a field of another name.");
    }
    if (holdsRows && old.adopted() != null) {
      throw new SkipprException(
          "field '"
              + path
              + "' has its type from the sink's table ("
              + old.adopted().describe(old.type())
              + "), so that cannot change. Declare a field of another name.");
    }
    Column created =
        create(field, old.name(), source, path)
            .orElseThrow(
                () ->
                    new SkipprException(
                        "field '"
                            + path
                            + "' is now "
                            + old.type()
                            + ". To change it, give its record's \"fields\" or its array's \"element\"."));
    if (!holdsRows) {
      return List.of(created);
    }
    newlyNamed.add(old.id());
    notes.replaced(created.id(), old.id());
    return List.of(
        created, old.named(old.name() + "_" + old.kind().name().toLowerCase(Locale.ROOT)));
  }

  private static boolean canBecome(Column old, Declaration field) {
    if (field.type().satisfiedBy().contains(old.kind())) {
      return true;
    }
    ColumnType type = field.type().forNew().orElseThrow();
    if (old.kind() == Kind.ARRAY && type.equals(old.type()) && !field.children().isEmpty()) {
      return canBecome(old.element(), field.children().get(0));
    }
    return type.equals(old.type()) || old.type().widensTo(type);
  }

  /** Empty if no field of a record is left. */
  private Optional<Column> become(Column old, Declaration field, String path) {
    if (field.type().satisfiedBy().contains(old.kind())) {
      return Optional.of(old);
    }
    if (field.children().isEmpty()) {
      return Optional.of(old.withType(field.type().forNew().orElseThrow()));
    }
    List<Column> children =
        old.kind() == Kind.ARRAY
            ? become(old.element(), field.children().get(0), path).stream().toList()
            : fields(old.children(), field.children(), path + ".");
    return children.isEmpty() ? Optional.empty() : Optional.of(old.withChildren(children));
  }

  private Optional<Column> create(Declaration field, String name, String source, String path) {
    Optional<Column> column = build(field, name, source, path);
    column.ifPresentOrElse(
        created -> {
          newlyNamed.add(created.id());
          notes.created(created, path);
        },
        () -> notes.untyped(path));
    return column;
  }

  /** Empty if the declaration does not say enough for a column. */
  private Optional<Column> build(Declaration field, String name, String source, String path) {
    boolean isArray = field.type().is(ColumnType.ARRAY);
    List<Column> children =
        isArray
            ? field.children().stream()
                .flatMap(element -> build(element, Column.ELEMENT, Column.ELEMENT, path).stream())
                .toList()
            : fields(List.of(), field.children(), path + ".");
    if (field.type().forNew().isEmpty()
        || (children.isEmpty() && (isArray || field.type().is(ColumnType.RECORD)))) {
      return Optional.empty();
    }
    ColumnType type = field.type().forNew().get();
    notes.storedAs(path, field.typeName(), type);
    return Optional.of(new Column(++lastId, name, source, type, children));
  }

  private static boolean isSorted(List<Declaration> fields) {
    List<String> names = fields.stream().map(Declaration::name).toList();
    return names.equals(names.stream().sorted().toList());
  }
}
