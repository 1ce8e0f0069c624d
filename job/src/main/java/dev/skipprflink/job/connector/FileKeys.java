package dev.skipprflink.job.connector;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The {@code transform} keys that partition and sort a destination's files, and the columns that
 * they name. They never apply to deadletters.
 *
 * @param flattened whether nested fields have become columns joined by {@code _}
 */
public record FileKeys(Transform.Files files, boolean flattened) implements Serializable {
  public static final FileKeys NONE = new FileKeys(Transform.Files.NONE, false);

  public static FileKeys of(Transform transform) {
    return new FileKeys(transform.files(), transform.reshape().flatten());
  }

  /**
   * The column that a name means, after the records that lead to it; empty if there is none. A
   * literal name wins over a nested one. A path into an array ends at the array.
   */
  public List<Column> find(TableSchema schema, String name) {
    List<Column> path = find(schema.columns(), name);
    return path.isEmpty() && flattened ? find(schema.columns(), name.replace('.', '_')) : path;
  }

  /** A warning for each key with names that none of the tables has. */
  public List<String> unmatched(List<TableSchema> tables) {
    List<String> warnings = new ArrayList<>();
    BiConsumer<String, List<String>> check =
        (key, names) -> {
          List<String> unknown =
              names.stream()
                  .filter(name -> tables.stream().allMatch(table -> find(table, name).isEmpty()))
                  .toList();
          if (!unknown.isEmpty() && tables.stream().anyMatch(table -> !table.columns().isEmpty())) {
            warnings.add(
                key
                    + " never matched any namespace: "
                    + String.join(", ", unknown)
                    + ". Compare with the columns that 'skipprd schema' shows.");
          }
        };
    check.accept("batch_partition_fields", files.partitionFields());
    check.accept("batch_time_fields", files.timeFields());
    check.accept("batch_order_fields", files.orderFields());
    return warnings;
  }

  private static List<Column> find(List<Column> columns, String name) {
    Optional<Column> literal = named(columns, name);
    if (literal.isPresent()) {
      return List.of(literal.get());
    }
    for (int dot = name.lastIndexOf('.'); dot >= 0; dot = name.lastIndexOf('.', dot - 1)) {
      Optional<Column> parent = named(columns, name.substring(0, dot));
      if (parent.isPresent() && parent.get().kind() == ColumnType.Kind.ARRAY) {
        return List.of(parent.get());
      }
      List<Column> rest =
          find(parent.map(Column::children).orElse(List.of()), name.substring(dot + 1));
      if (!rest.isEmpty()) {
        return Stream.concat(parent.stream(), rest.stream()).toList();
      }
    }
    return List.of();
  }

  /** A column that was renamed still answers to its key in the input. */
  private static Optional<Column> named(List<Column> columns, String name) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .or(() -> columns.stream().filter(column -> column.source().equals(name)).findFirst());
  }
}
