package dev.skipprflink.job.schema;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A field of a schema, after the fields that lead to it. An array's element is no step. */
record ColumnPath(List<Column> steps) {
  static List<ColumnPath> all(TableSchema schema) {
    List<ColumnPath> all = new ArrayList<>();
    collect(schema.columns(), List.of(), all);
    return all;
  }

  /**
   * The fields that best match a typed path: step by step, else with dots as part of a name, else
   * as flattened with '_'. In each case the exact spelling comes first.
   */
  static List<ColumnPath> matching(TableSchema schema, List<String> typed) {
    List<ColumnPath> all = all(schema);
    List<BiPredicate<String, String>> spellings =
        List.of(String::equals, (one, other) -> composed(one).equalsIgnoreCase(composed(other)));
    for (String joint : List.of("\0", ".", "_")) {
      for (BiPredicate<String, String> same : spellings) {
        String wanted = String.join(joint, typed);
        List<ColumnPath> found =
            all.stream().filter(path -> same.test(path.joined(joint), wanted)).toList();
        if (!found.isEmpty()) {
          return found;
        }
      }
    }
    return List.of();
  }

  Column column() {
    return steps.get(steps.size() - 1);
  }

  List<Column> parents() {
    return steps.subList(0, steps.size() - 1);
  }

  /** The id of the record that holds it. */
  int record() {
    return steps.size() == 1 ? Alterations.ROW : steps.get(steps.size() - 2).leaf().id();
  }

  /** The fields of that record, itself among them. */
  List<Column> neighbours(TableSchema schema) {
    return steps.size() == 1 ? schema.columns() : steps.get(steps.size() - 2).leaf().children();
  }

  /** The schema's columns, with these in place of the {@link #neighbours}. */
  List<Column> replaceNeighbours(TableSchema schema, List<Column> fields) {
    List<Column> level = fields;
    for (int depth = steps.size() - 2; depth >= 0; depth--) {
      List<Column> inner = level;
      level =
          new ColumnPath(steps.subList(0, depth + 1))
              .withColumn(schema, parent -> withFields(parent, inner));
    }
    return level;
  }

  /** The {@link #neighbours}, with this one changed. */
  List<Column> withColumn(TableSchema schema, UnaryOperator<Column> change) {
    return neighbours(schema).stream()
        .map(field -> field.id() == column().id() ? change.apply(field) : field)
        .toList();
  }

  String joined(String joint) {
    return join(steps, Column::name, joint);
  }

  @Override
  public String toString() {
    return joined(".");
  }

  static String join(List<Column> steps, Function<Column, String> name, String joint) {
    return steps.stream().map(name).collect(Collectors.joining(joint));
  }

  /** Some editors save an accent as a character of its own. */
  private static String composed(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC);
  }

  private static Column withFields(Column parent, List<Column> fields) {
    return parent.withChildren(
        parent.kind() == ColumnType.Kind.ARRAY
            ? List.of(withFields(parent.element(), fields))
            : fields);
  }

  private static void collect(List<Column> fields, List<Column> before, List<ColumnPath> all) {
    for (Column field : fields) {
      List<Column> steps = Stream.concat(before.stream(), Stream.of(field)).toList();
      all.add(new ColumnPath(steps));
      collect(field.leaf().children(), steps, all);
    }
  }
}
