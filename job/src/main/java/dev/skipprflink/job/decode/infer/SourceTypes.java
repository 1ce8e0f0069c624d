package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes saved columns follow the types that a source's table has now. No column is ever removed,
 * since rows in the log may need it. Those of an adopted table stay as they are.
 */
public final class SourceTypes {
  private SourceTypes() {}

  /** The declared columns, where those of the time fields that hold numbers as times are times. */
  public static List<Column> wanted(
      TableSchema saved, List<Column> declared, List<String> timeFields) {
    if (timeFields.isEmpty()) {
      return declared;
    }
    List<Column> asTimes = SchemaMerge.asTimes(declared, "", timeFields);
    Map<String, List<Column>> bySource = bySource(saved);
    return IntStream.range(0, declared.size())
        .mapToObj(
            i ->
                bySource.getOrDefault(declared.get(i).source(), List.of()).stream()
                        .limit(1)
                        .anyMatch(asTimes.get(i)::isTypedAs)
                    ? asTimes.get(i)
                    : declared.get(i))
        .toList();
  }

  /** The top-level columns of each source: the first, and then its siblings. */
  public static Map<String, List<Column>> bySource(TableSchema schema) {
    return schema.columns().stream().collect(Collectors.groupingBy(Column::source));
  }

  /** Widens in place, at any depth, each column that is declared wider. */
  public static TableSchema widen(TableSchema saved, List<Column> declared) {
    return saved.with(widen(saved.columns(), declared));
  }

  /** Widens, and adds a sibling wherever no column takes all values of the declared type. */
  public static TableSchema follow(TableSchema saved, List<Column> declared) {
    TableSchema schema = widen(saved, declared);
    Map<String, List<Column>> bySource = bySource(schema);
    for (Column wanted : declared) {
      List<Column> columns = bySource.getOrDefault(wanted.source(), List.of());
      if (mayChange(columns)
          && !takesAsText(columns.get(0), wanted)
          && columns.stream().noneMatch(column -> column.holds(wanted))
          && !hadSibling(saved, wanted)) {
        schema = SchemaMerge.withSibling(schema, columns.get(0), wanted);
      }
    }
    return schema;
  }

  /**
   * For a table whose rows all go: each declared type that its column does not hold gets the first
   * place, and the plain name.
   */
  public static TableSchema retype(TableSchema saved, List<Column> declared) {
    TableSchema schema = widen(saved, declared);
    Map<String, List<Column>> bySource = bySource(schema);
    for (Column wanted : declared) {
      List<Column> columns = bySource.getOrDefault(wanted.source(), List.of());
      if (mayChange(columns) && !columns.get(0).holds(wanted)) {
        Optional<Column> sibling = columns.stream().filter(wanted::isTypedAs).findFirst();
        if (sibling.isEmpty()) {
          schema = SchemaMerge.withSibling(schema, columns.get(0), wanted);
        }
        schema =
            swap(
                schema,
                columns.get(0),
                sibling.orElse(schema.columns().get(schema.columns().size() - 1)));
      }
    }
    return schema;
  }

  /** Whether the column keeps every value of the other's type as it is written. */
  public static boolean takesAsText(Column column, Column declared) {
    return column.kind() == ColumnType.Kind.STRING && declared.kind() != ColumnType.Kind.BINARY;
  }

  /** One that was dropped or merged does not come back. */
  private static boolean hadSibling(TableSchema saved, Column wanted) {
    return saved.alterations().removedFrom(Alterations.ROW).stream()
        .map(Alterations.Removed::column)
        .anyMatch(gone -> gone.source().equals(wanted.source()) && gone.holds(wanted));
  }

  private static boolean mayChange(List<Column> ofOneSource) {
    return !ofOneSource.isEmpty() && ofOneSource.get(0).adopted() == null;
  }

  private static TableSchema swap(TableSchema schema, Column first, Column sibling) {
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.set(
        columns.indexOf(sibling), first.named(SchemaMerge.siblingName(schema, first, first)));
    columns.set(columns.indexOf(first), sibling.named(first.name()));
    return schema.with(columns);
  }

  /** Of the columns with one source, only the first that holds the type, or can, is looked at. */
  private static List<Column> widen(List<Column> saved, List<Column> declared) {
    Map<String, Column> open = new HashMap<>();
    declared.forEach(column -> open.put(column.source(), column));
    List<Column> columns = new ArrayList<>();
    for (Column column : saved) {
      Column wanted = open.get(column.source());
      boolean alike = wanted != null && (column.holds(wanted) || wanted.holds(column));
      if (alike) {
        open.remove(column.source());
      }
      columns.add(
          alike && column.adopted() == null
              ? column
                  .withType(column.type().promotesTo(wanted.type()) ? wanted.type() : column.type())
                  .withChildren(widen(column.children(), wanted.children()))
              : column);
    }
    return columns;
  }
}
