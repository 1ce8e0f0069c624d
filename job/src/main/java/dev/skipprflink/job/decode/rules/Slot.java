package dev.skipprflink.job.decode.rules;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A column as decoding sees it: found by its key in the input, with its size and its sibling. */
public final class Slot {
  private static final int NOT_IN_SCHEMA = -1;

  private final Slot parent;
  private final String source;
  private final ColumnType type;
  private final int position;
  private final Map<String, Slot> fields = new LinkedHashMap<>();
  private final Map<String, Slot> siblings = new LinkedHashMap<>();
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
    root.addChildren(schema.columns());
    return root;
  }

  private void addChildren(List<Column> children) {
    for (int i = 0; i < children.size(); i++) {
      Column column = children.get(i);
      Slot child = new Slot(this, column.source(), column.type(), i);
      child.addChildren(column.children());
      columns += child.columns;
      if (kind() == Kind.ARRAY) {
        element = child;
      } else {
        Slot first = fields.putIfAbsent(column.source(), child);
        if (first != null) {
          child.siblingId = column.id();
          siblings.putIfAbsent(Siblings.key(column.source(), column.kind()), child);
        }
        if (first != null
            && first.holdsLongs()
            && child.leaf().kind() == Kind.DOUBLE
            && child.columns == first.columns) {
          first.sibling = child;
        }
      }
    }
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
    return field == null ? siblings.get(key) : field;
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
