package dev.skipprflink.job.schema;

import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Names the columns of an edited schema so that no two have one dotted path, whatever their case,
 * and whether or not the path has steps for elements. Iceberg would refuse such a schema.
 */
final class FreeNames {
  private static final String ELEMENT_STEP = "." + Column.ELEMENT + ".";

  private final Set<Integer> unsettled;
  private final Set<String> taken = new HashSet<>();

  private FreeNames(Set<Integer> unsettled) {
    this.unsettled = unsettled;
  }

  /** Only the columns with these ids may be renamed, by a number at the end. */
  static List<Column> give(List<Column> columns, Set<Integer> unsettled) {
    FreeNames names = new FreeNames(unsettled);
    names.reserve(columns, ".");
    return names.name(columns, ".", false);
  }

  private void reserve(List<Column> fields, String prefix) {
    for (Column field : fields) {
      if (!unsettled.contains(field.id())) {
        taken.addAll(claims(prefix + field.name(), field));
        reserve(field.leaf().children(), prefix + field.name() + ".");
      }
    }
  }

  /** {@code moved} says that the parent has a new path, and so have all its fields. */
  private List<Column> name(List<Column> fields, String prefix, boolean moved) {
    List<Column> named = new ArrayList<>();
    for (Column field : fields) {
      boolean isNewPath = moved || unsettled.contains(field.id());
      String base = field.name().isEmpty() ? "unnamed" : field.name();
      String name = base;
      for (int n = 2;
          isNewPath && !Collections.disjoint(taken, claims(prefix + name, field));
          n++) {
        name = base + "_" + n;
      }
      taken.addAll(claims(prefix + name, field));
      named.add(inside(field, prefix + name + ".", isNewPath).named(name));
    }
    return named;
  }

  private Column inside(Column column, String prefix, boolean moved) {
    return column.withChildren(
        column.kind() == Kind.ARRAY
            ? List.of(inside(column.element(), prefix, moved))
            : name(column.children(), prefix, moved));
  }

  private static List<String> claims(String path, Column field) {
    return field.kind() == Kind.ARRAY
        ? List.of(fold(path), fold(path + "." + Column.ELEMENT))
        : List.of(fold(path));
  }

  /** The two small Greek sigmas count as one, since a capital is lowered to either. */
  private static String fold(String path) {
    String folded = path.toLowerCase(Locale.ROOT).replace('\u03c2', '\u03c3');
    while (folded.contains(ELEMENT_STEP)) {
      folded = folded.replace(ELEMENT_STEP, ".");
    }
    return folded;
  }
}
