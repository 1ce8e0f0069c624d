package dev.skipprflink.job.decode.rules;

import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/** A column as decoding sees it: found by its key in the input, with its size and its sibling. */
public final class Slot {
  private static final int NOT_IN_SCHEMA = -1;

  private final Slot parent;
  private final String source;
  private final ColumnType type;
  private final int position;
  private final Map<String, Slot> fields = new LinkedHashMap<>();
  private final Map<String, Slot> siblings = new LinkedHashMap<>();
  private final Map<String, Slot> siblingsByPlace = new HashMap<>();
  private final Map<String, Slot> adoptedByName = new HashMap<>();
  private final List<Slot> expected = new ArrayList<>();

  /** By {@link Alterations#otherKeys}; empty where the values are left out. */
  private Map<String, Optional<Slot>> otherKeys = Map.of();

  private final Map<Kind, Optional<Slot>> removedSiblings = new EnumMap<>(Kind.class);
  private boolean altered;
  private Adopted adopted;
  private Slot element;
  private Slot sibling;
  private int columns = 1;
  private int siblingId = NOT_IN_SCHEMA;

  private Slot(Slot parent, String source, ColumnType type, int position) {
    this.parent = parent;
    this.source = source;
    this.type = type;
    this.position = position;
  }

  /** The slot of a whole row: a record that is no column itself. */
  public static Slot root(TableSchema schema) {
    Slot root = new Slot(null, "", ColumnType.RECORD, 0);
    root.columns = 0;
    root.addChildren(Alterations.ROW, schema.columns(), schema.alterations());
    return root;
  }

  private void addChildren(int id, List<Column> children, Alterations alterations) {
    Map<Integer, Slot> byId = new HashMap<>();
    for (int i = 0; i < children.size(); i++) {
      Column column = children.get(i);
      Slot child = new Slot(this, column.source(), column.type(), i);
      child.adopted = column.adopted();
      child.addChildren(column.id(), column.children(), alterations);
      byId.put(column.id(), child);
      altered |= child.altered;
      columns += child.columns;
      if (kind() == Kind.ARRAY) {
        element = child;
      } else {
        Slot first = fields.putIfAbsent(column.source(), child);
        if (first == null && child.adopted != null) {
          addAdopted(child, alterations.namesOf(column));
        }
        if (first != null) {
          child.siblingId = column.id();
          siblingsByPlace.put(Siblings.keyAt(column.source(), i), child);
          siblings.putIfAbsent(Siblings.key(column.source(), column.kind()), child);
        }
        if (first != null
            && first.takesSiblings()
            && first.holdsLongs()
            && child.leaf().kind() == Kind.DOUBLE
            && child.columns == first.columns) {
          first.sibling = child;
        }
      }
    }
    if (kind() == Kind.RECORD && alterations.touchColumns()) {
      addAlterations(alterations.otherKeys(id, children), alterations.removedFrom(id), byId);
    }
  }

  private void addAlterations(
      Map<String, Integer> keys, List<Alterations.Removed> removed, Map<Integer, Slot> byId) {
    otherKeys = new TreeMap<>();
    keys.forEach((key, id) -> otherKeys.put(key, Optional.ofNullable(byId.get(id))));
    for (Alterations.Removed each : removed) {
      Slot first = fields.get(each.column().source());
      if (first != null) {
        first.removedSiblings.put(each.column().kind(), Optional.ofNullable(byId.get(each.into())));
      }
    }
    altered |= !keys.isEmpty() || !removed.isEmpty();
  }

  private void addAdopted(Slot field, List<String> formerNames) {
    formerNames.forEach(name -> adoptedByName.putIfAbsent(name.toLowerCase(Locale.ROOT), field));
    adoptedByName.put(field.adopted.name(), field);
    adoptedByName.putIfAbsent(field.adopted.name().toLowerCase(Locale.ROOT), field);
    if (field.isExpected()) {
      expected.add(field);
    }
  }

  /** The key in the input that fills it. */
  public String source() {
    return source;
  }

  /** Null, unless the column comes from a table that the pipeline did not create. */
  public Adopted adopted() {
    return adopted;
  }

  public boolean isRequired() {
    return adopted != null && adopted.required();
  }

  public Adopted.Form form() {
    return adopted == null ? Adopted.Form.PLAIN : adopted.form();
  }

  public boolean hasAdoptedFields() {
    return !adoptedByName.isEmpty();
  }

  /** Whether it does not become null when its key is missing: it is required, or has a default. */
  public boolean isExpected() {
    return isRequired() || (adopted != null && adopted.fallback() != null);
  }

  /** The fields of a record that are {@link #isExpected expected}. */
  public List<Slot> expected() {
    return Collections.unmodifiableList(expected);
  }

  /** As {@link #columnOf}, but null for a key that names a sibling. */
  public Slot fieldInAnyCase(String key) {
    Slot column = columnOf(key);
    return column == null || column.siblingId != NOT_IN_SCHEMA ? null : column;
  }

  /**
   * The field of this key, or else the column that ALTER TABLE leads it to, or else an adopted one
   * that has it for a name in any case; or null.
   */
  Slot columnOf(String key) {
    Slot field = fields.get(key);
    if (field != null || (adoptedByName.isEmpty() && otherKeys.isEmpty())) {
      return field;
    }
    String lower = key.toLowerCase(Locale.ROOT);
    return otherKeys.containsKey(key)
        ? otherKeys.get(key).orElse(null)
        : adoptedByName.getOrDefault(key, adoptedByName.get(lower));
  }

  /** Whether the values of this key are left out, because their column was dropped. */
  public boolean ignores(String key) {
    return columnOf(key) == null
        && (otherKeys.containsKey(key)
            || (hasAdoptedFields()
                && Optional.empty().equals(otherKeys.get(key.toLowerCase(Locale.ROOT)))));
  }

  /** Whether the key is a field's, or was one's. */
  public boolean knows(String key) {
    return fields.containsKey(key) || otherKeys.containsKey(key);
  }

  /** The keys of a record that ALTER TABLE leads to a column of another key, or nowhere. */
  public Set<String> otherKeys() {
    return Collections.unmodifiableSet(otherKeys.keySet());
  }

  /** Whether {@link Redirects} has anything to do for this, or for what is inside it. */
  boolean isAltered() {
    return altered;
  }

  /** By the kind of each sibling that is gone: the column that it was merged into, if any. */
  Map<Kind, Optional<Slot>> removedSiblings() {
    return Collections.unmodifiableMap(removedSiblings);
  }

  /** A value in a sibling would leave a required column null, and a map's entry has no room. */
  boolean takesSiblings() {
    return !isRequired() && !(parent.isElement() && parent.parent.form() == Adopted.Form.MAP);
  }

  public ColumnType type() {
    return type;
  }

  public Kind kind() {
    return type.kind();
  }

  /** The place among the columns of its record. */
  public int position() {
    return position;
  }

  /** How many columns this is, with all those inside it. */
  public int columns() {
    return columns;
  }

  /** The fields of a record by key, in column order, without their siblings. */
  public Map<String, Slot> fields() {
    return Collections.unmodifiableMap(fields);
  }

  /** The siblings among the columns of a record, by {@link Siblings#key}. */
  public Map<String, Slot> siblings() {
    return Collections.unmodifiableMap(siblings);
  }

  /** The field or the sibling of this key, or null. */
  public Slot field(String key) {
    Slot field = fields.get(key);
    return field == null ? siblings.getOrDefault(key, siblingsByPlace.get(key)) : field;
  }

  public Slot element() {
    return element;
  }

  /** The column of doubles that takes the fractions sent to this column of longs. */
  public Optional<Slot> sibling() {
    return Optional.ofNullable(sibling);
  }

  /** The field that this is, or that this is an element of at any depth. */
  public Slot field() {
    return isElement() ? parent.field() : this;
  }

  /** The dotted keys that lead here, with {@code []} for an element. */
  public String path() {
    if (isElement()) {
      return parent.path() + "[]";
    }
    return parent.pathOf(source);
  }

  /** The path that a field of this record has, or would have. */
  String pathOf(String key) {
    return parent == null ? key : path() + "." + key;
  }

  /** The column's id if it is a sibling. */
  OptionalInt siblingId() {
    return siblingId == NOT_IN_SCHEMA ? OptionalInt.empty() : OptionalInt.of(siblingId);
  }

  boolean isElement() {
    return parent != null && parent.kind() == Kind.ARRAY;
  }

  boolean holdsLongs() {
    return leaf().kind() == Kind.LONG;
  }

  /** What the sibling would be, to try a value on before the schema is changed for it. */
  Slot imagineSibling() {
    return withDoubles(parent);
  }

  private Slot withDoubles(Slot newParent) {
    ColumnType newType = element == null ? ColumnType.DOUBLE : type;
    Slot copy = new Slot(newParent, source, newType, NOT_IN_SCHEMA);
    copy.columns = columns;
    copy.element = element == null ? null : element.withDoubles(copy);
    return copy;
  }

  private Slot leaf() {
    return element == null ? this : element.leaf();
  }
}
