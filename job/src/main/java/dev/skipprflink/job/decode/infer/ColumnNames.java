package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Gives out column names. Iceberg finds a field by its dotted path, at times ignoring case, and
 * refuses a schema in which two paths are the same; so no two may be.
 */
final class ColumnNames {
  private static final String FOR_EMPTY_KEY = "unnamed";
  private static final String ELEMENT_STEP = Column.ELEMENT + ".";

  /**
   * The ways to write the path of a column, each with a dot at its end.
   *
   * @param full with a step for every element
   * @param brief Iceberg's short form, with no step for an element that is a record
   * @param plain with no step for any element
   */
  record Paths(String full, String brief, String plain) {
    static final Paths ROOT = new Paths("", "", "");

    Paths field(String name) {
      return new Paths(full + name + ".", brief + name + ".", plain + name + ".");
    }

    Paths element(Kind kind) {
      return new Paths(
          full + ELEMENT_STEP, kind == Kind.RECORD ? brief : brief + ELEMENT_STEP, plain);
    }
  }

  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> lastSuffixes = new HashMap<>();

  ColumnNames(TableSchema saved) {
    reserve(saved.columns(), Paths.ROOT);
  }

  private void reserve(List<Column> fields, Paths parent) {
    for (Column field : fields) {
      Paths paths = parent.field(field.name());
      Column inner = field;
      int arrays = 0;
      while (inner.kind() == Kind.ARRAY) {
        inner = inner.element();
        paths = paths.element(inner.kind());
        arrays++;
      }
      taken.addAll(claims(parent.field(field.name()), arrays));
      reserve(inner.children(), paths);
    }
  }

  /** Takes the wanted name, or the first free one like it, for a field inside so many arrays. */
  String take(Paths parent, String wanted, int arrays) {
    String base = wanted.isEmpty() ? FOR_EMPTY_KEY : wanted;
    String name = base;
    while (!Collections.disjoint(taken, claims(parent.field(name), arrays))) {
      int suffix = lastSuffixes.merge(fold(parent.full() + base), 2, (last, unused) -> last + 1);
      name = base + "_" + suffix;
    }
    taken.addAll(claims(parent.field(name), arrays));
    return name;
  }

  /** An element cannot be renamed, so its paths are claimed together with those of its field. */
  private static List<String> claims(Paths field, int arrays) {
    List<String> claims = new ArrayList<>();
    claims.add(fold(field.plain()));
    for (int depth = 0; depth <= arrays; depth++) {
      claims.add(fold(field.full() + ELEMENT_STEP.repeat(depth)));
      claims.add(fold(field.brief() + ELEMENT_STEP.repeat(depth)));
    }
    return claims;
  }

  /** The two small Greek sigmas count as one, since a capital is lowered to either. */
  private static String fold(String path) {
    return path.toLowerCase(Locale.ROOT).replace('\u03c2', '\u03c3');
  }
}
