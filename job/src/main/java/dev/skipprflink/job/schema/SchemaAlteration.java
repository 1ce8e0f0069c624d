package dev.skipprflink.job.schema;

import dev.skipprflink.config.Nearest;
import dev.skipprflink.config.SkipprException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Applies the actions of ALTER TABLE to one schema, all under one revision. It stores nothing. A
 * refusal is a {@link SkipprException}, after which it must not be used.
 */
public final class SchemaAlteration {
  private static final int MAX_NAME_LENGTH = 255;

  private final String table;
  private final List<Integer> key;
  private final boolean hasOps;
  private final int revision;
  private final List<String> notes = new ArrayList<>();
  private TableSchema schema;
  private boolean keptAZone;

  /**
   * @param table names it in messages
   * @param key the ids of the columns that identify its rows
   */
  public SchemaAlteration(
      String table, TableSchema saved, List<Integer> key, boolean hasOps, int revision) {
    this.table = table;
    this.schema = saved;
    this.key = key;
    this.hasOps = hasOps;
    this.revision = revision;
  }

  public TableSchema schema() {
    return schema;
  }

  /** What the user may not expect. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Whether an action asked for a timestamptz to become a timestamp, which it does not. */
  public boolean keptAZone() {
    return keptAZone;
  }

  public void apply(Alteration action) {
    if (action instanceof Alteration.Rename rename) {
      if (!wasRenamed(rename)) {
        rename(find(rename.column()), rename.to());
      }
    } else if (action instanceof Alteration.Merge merge) {
      merge(find(merge.column()), find(merge.into()));
    } else if (action instanceof Alteration.Widen widen) {
      widen(find(widen.column()), widen.to());
    } else {
      drop(find(action.column()));
    }
  }

  /**
   * For an action that was applied before: whether its column has been renamed back or declared
   * again. If another column has taken the name, doing it again would hit the wrong one.
   */
  public boolean wasUndone(Alteration action) {
    return ColumnPath.matching(schema, action.column()).stream()
        .map(path -> schema.alterations().namesOf(path.column()))
        .anyMatch(
            names ->
                action instanceof Alteration.Rename rename
                    ? names.contains(last(rename.to()))
                        && ColumnPath.matching(schema, rename.to()).isEmpty()
                    : names.isEmpty());
  }

  /** Whether the action asks for a type that the column has been widened from. */
  public boolean narrows(Alteration action) {
    return action instanceof Alteration.Widen widen
        && widen.to().promotesTo(find(widen.column()).column().leaf().type());
  }

  /** Whether the column that the action names is there. */
  public boolean finds(Alteration action) {
    return !ColumnPath.matching(schema, action.column()).isEmpty();
  }

  private boolean wasRenamed(Alteration.Rename rename) {
    return ColumnPath.matching(schema, rename.column()).isEmpty()
        && ColumnPath.all(schema).stream()
            .anyMatch(
                path ->
                    followsIn(
                            schema.alterations().namesOf(path.column()),
                            last(rename.column()),
                            last(rename.to()))
                        && liesIn(path, rename.column()));
  }

  private static boolean followsIn(List<String> names, String before, String after) {
    for (int i = 1; i < names.size(); i++) {
      if (names.get(i - 1).equalsIgnoreCase(before) && names.get(i).equals(after)) {
        return true;
      }
    }
    return false;
  }

  private void rename(ColumnPath path, List<String> to) {
    Column column = path.column();
    String name = newName(path, to);
    if (name.equals(column.name())) {
      throw refusal("the column '" + path + "' has that name already");
    }
    List<Column> columns =
        path.replaceNeighbours(schema, path.withColumn(schema, old -> old.named(name)));
    if (!FreeNames.give(columns, Set.of(column.id())).equals(columns)) {
      throw refusal(
          "a column '"
              + String.join(".", to)
              + "' already exists. Names ignore case. To send the values of '"
              + path
              + "' there, use MERGE COLUMN");
    }
    String output = hasOps ? schema.alterations().outputName(column) : name;
    save(columns, revised().naming(column, name, output));
    noteIfKeyIsTaken(path, name);
  }

  /** The last step of the target. Any steps before it must name the record that it is in. */
  private String newName(ColumnPath path, List<String> to) {
    String name = last(to);
    if (to.size() > 1 && !liesIn(path, to)) {
      List<String> parent = to.subList(0, to.size() - 1);
      if (path.parents().isEmpty() && startsWith(path.column().name(), parent)) {
        name = String.join("_", to); // It is a flattened field.
      } else if (ColumnPath.matching(schema, parent).stream()
          .anyMatch(found -> found.column().leaf().kind() != ColumnType.Kind.RECORD)) {
        throw refusal("'" + String.join(".", parent) + "' is not a record");
      } else {
        throw refusal(
            "'"
                + path
                + "' cannot move into another record, since Iceberg cannot move a field and keep its values. Give it a new name where it is");
      }
    }
    if (name.isEmpty()
        || name.length() > MAX_NAME_LENGTH
        || name.chars().anyMatch(Character::isISOControl)) {
      throw refusal(
          "a new name needs 1 to " + MAX_NAME_LENGTH + " characters, and no control character");
    }
    return name;
  }

  private static boolean startsWith(String flattened, List<String> parent) {
    String prefix = String.join("_", parent) + "_";
    return flattened.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  /** Whether the steps of the typed path, but for its last, lead to the record of this one. */
  private static boolean liesIn(ColumnPath path, List<String> typed) {
    return ColumnPath.join(path.parents(), Column::name, ".")
        .equalsIgnoreCase(String.join(".", typed.subList(0, typed.size() - 1)));
  }

  private void noteIfKeyIsTaken(ColumnPath old, String name) {
    List<Column> fields =
        ColumnPath.all(schema).stream()
            .filter(path -> path.record() == old.record())
            .map(ColumnPath::column)
            .toList();
    Integer taker = schema.alterations().otherKeys(old.record(), fields).get(name);
    if (!hasOps
        && !name.equals(old.column().source())
        && !Integer.valueOf(old.column().id()).equals(taker)) {
      notes.add(
          "The column '"
              + name
              + "' is filled from the key '"
              + old.column().source()
              + "'. The key '"
              + name
              + "' stays with the column that had it, even if that was dropped.");
    }
  }

  private void merge(ColumnPath from, ColumnPath into) {
    if (from.column().id() == into.column().id()) {
      throw refusal("'" + from + "' cannot be merged into itself");
    } else if (from.record() != into.record()) {
      throw refusal("'" + from + "' and '" + into + "' are not fields of the same record");
    }
    List<Column> fields = new ArrayList<>(from.neighbours(schema));
    boolean areSiblings = from.column().source().equals(into.column().source());
    if (areSiblings && fields.indexOf(from.column()) < fields.indexOf(into.column())) {
      // The first column of a key takes its values.
      fields.remove(into.column());
      fields.add(fields.indexOf(from.column()), into.column());
    } else if (heirOf(from).isPresent()) {
      throw refusal(
          "the values of '"
              + from
              + "' would go to its sibling '"
              + heirOf(from).get().name()
              + "'. Merge or drop that first");
    }
    remove(from, fields, into.column().id());
    if (!hasOps && !takesAll(into.column(), from.column())) {
      notes.add(
          "'"
              + into
              + "' is "
              + into.column().describeType()
              + ", so a record whose "
              + from.column().describeType()
              + " does not convert to that without loss will be a deadletter.");
    }
  }

  private static boolean takesAll(Column into, Column from) {
    return into.holds(from)
        || into.kind() == ColumnType.Kind.STRING
        || (into.kind() == ColumnType.Kind.DOUBLE && from.kind() == ColumnType.Kind.INT);
  }

  private void drop(ColumnPath path) {
    List<Column> fields = path.neighbours(schema);
    if (fields.size() == 1) {
      throw refusal(
          "'"
              + path
              + "' is the last "
              + (path.parents().isEmpty()
                  ? "column. Use DROP TABLE"
                  : "field of its record. Drop the record, '"
                      + new ColumnPath(path.parents())
                      + "'"));
    }
    heirOf(path)
        .filter(heir -> !hasOps)
        .ifPresent(
            heir ->
                notes.add(
                    "The key '"
                        + heir.source()
                        + "' still has the column '"
                        + heir.name()
                        + "', which takes its values from now on."));
    fields.stream()
        .filter(field -> field.source().equals(path.column().source()))
        .findFirst()
        .filter(first -> !first.equals(path.column()))
        .ifPresent(
            first ->
                notes.add(
                    "Values of '"
                        + first.name()
                        + "' that would have gone to its sibling '"
                        + path
                        + "' are left out from now on."));
    remove(path, fields, Alterations.NOWHERE);
  }

  /** The sibling that would become the first of its key. */
  private Optional<Column> heirOf(ColumnPath path) {
    List<Column> family =
        path.neighbours(schema).stream()
            .filter(field -> field.source().equals(path.column().source()))
            .toList();
    return family.get(0).equals(path.column())
        ? family.stream().skip(1).findFirst()
        : Optional.empty();
  }

  private void remove(ColumnPath path, List<Column> fields, int into) {
    Column column = path.column();
    if (key.contains(column.id())) {
      throw refusal("'" + path + "' is part of the key, by which changes find their rows");
    }
    checkNotInAMapEntry(path);
    save(
        path.replaceNeighbours(
            schema, fields.stream().filter(field -> field.id() != column.id()).toList()),
        revised().removing(new Alterations.Removed(path.record(), column, into)));
  }

  /** Of an array, it widens the elements. */
  private void widen(ColumnPath path, ColumnType to) {
    Column leaf = path.column().leaf();
    if (leaf.type().equals(to)) {
      return;
    }
    // No refusal, since this is how a script widens a timestamp_milli, which is a timestamptz here.
    if (leaf.type().equals(ColumnType.TIMESTAMPTZ) && to.equals(ColumnType.TIMESTAMP)) {
      keptAZone = true;
      notes.add(
          "'"
              + path
              + "' stays a timestamptz, which holds microseconds already. A column cannot lose its zone: cast it in queries.");
      return;
    }
    if (!leaf.type().promotesTo(to)) {
      throw refusal(
          "cannot promote "
              + path.column().describeType()
              + " to "
              + to
              + " for '"
              + path
              + "'. A column can go from int to long, from float to double, or to a decimal with more digits and the same scale");
    }
    save(
        path.replaceNeighbours(schema, path.withColumn(schema, old -> withLeafType(old, to))),
        revised().widening(leaf));
  }

  private static Column withLeafType(Column column, ColumnType type) {
    return column.kind() == ColumnType.Kind.ARRAY
        ? column.withChildren(List.of(withLeafType(column.element(), type)))
        : column.withType(type);
  }

  private void checkNotInAMapEntry(ColumnPath path) {
    if (!path.parents().isEmpty() && last(path.parents()).form() == Adopted.Form.MAP) {
      throw refusal("'" + path + "' is part of a map, which can only be changed as a whole");
    }
  }

  private ColumnPath find(List<String> typed) {
    String name = String.join(".", typed);
    List<ColumnPath> found = ColumnPath.matching(schema, typed);
    if (found.isEmpty()) {
      throw refusal("the column '" + name + "' does not exist. " + advice(name));
    } else if (found.size() > 1) {
      throw refusal(
          found.stream()
              .map(path -> "'" + path + "'")
              .collect(Collectors.joining(" or ", "'" + name + "' could be ", "")));
    } else if (found.get(0).column().form() == Adopted.Form.UNSUPPORTED) {
      throw refusal("the type of '" + name + "' is not supported yet");
    }
    checkNotInAMapEntry(found.get(0));
    return found.get(0);
  }

  private String advice(String name) {
    return Nearest.amongMany(name, schema.fieldPaths().values())
            .map(path -> "Did you mean '" + path + "'? ")
            .orElse("")
        + "DESCRIBE lists the columns";
  }

  private Alterations revised() {
    return schema.alterations().revised(revision);
  }

  private void save(List<Column> columns, Alterations alterations) {
    schema = new TableSchema(columns, schema.lastId(), alterations);
  }

  private SkipprException refusal(String why) {
    return new SkipprException("Cannot alter " + table + ": " + why + ". Nothing was changed.");
  }

  private static <T> T last(List<T> list) {
    return list.get(list.size() - 1);
  }
}
