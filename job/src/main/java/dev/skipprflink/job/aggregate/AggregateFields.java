package dev.skipprflink.job.aggregate;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the columns that an aggregate names. */
public final class AggregateFields {
  private AggregateFields() {}

  /** The names that no table has a column of single values for. */
  public static List<String> missing(
      Transform.Aggregate aggregate, Collection<TableSchema> tables) {
    return Stream.concat(
            aggregate.keyFields().stream(),
            aggregate.measures().stream().map(Transform.Measure::column))
        .filter(
            name ->
                !name.equals("*")
                    && tables.stream().allMatch(table -> find(name, table.columns()).isEmpty()))
        .distinct()
        .toList();
  }

  /**
   * The steps to the column of this name, and to each of its siblings, where the same field's other
   * values went. The whole name wins over a path through its dots, which takes in its flattened
   * form too.
   */
  static List<List<Column>> find(String name, List<Column> columns) {
    List<List<Column>> found = leaves(name, columns);
    int dot = name.indexOf('.');
    if (!found.isEmpty() || dot < 0) {
      return found;
    }
    List<List<Column>> nested = new ArrayList<>();
    for (Column record : withSiblings(name.substring(0, dot), columns)) {
      if (record.kind() == ColumnType.Kind.RECORD) {
        find(name.substring(dot + 1), record.children())
            .forEach(
                steps -> nested.add(Stream.concat(Stream.of(record), steps.stream()).toList()));
      }
    }
    nested.addAll(leaves(name.replace('.', '_'), columns));
    return nested;
  }

  private static List<List<Column>> leaves(String name, List<Column> columns) {
    return withSiblings(name, columns).stream()
        .filter(column -> column.children().isEmpty())
        .map(List::of)
        .toList();
  }

  private static List<Column> withSiblings(String name, List<Column> columns) {
    Optional<Column> named =
        columns.stream()
            .filter(column -> column.name().equals(name))
            .findFirst()
            .or(
                () ->
                    columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(name))
                        .findFirst())
            // A column that was renamed still answers to its key in the input.
            .or(() -> columns.stream().filter(column -> column.source().equals(name)).findFirst());
    if (named.isEmpty()) {
      return List.of();
    }
    List<Column> family =
        columns.stream().filter(column -> column.source().equals(named.get().source())).toList();
    return family.get(0).equals(named.get()) ? family : List.of(named.get());
  }
}
