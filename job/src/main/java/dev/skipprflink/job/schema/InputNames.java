package dev.skipprflink.job.schema;

import java.util.List;

/**
 * The ops go on seeing the names that they were written for. But a field that passes through them
 * must also be found in the input under the names that its column has been given.
 */
public final class InputNames {
  private Alterations known;
  private final Alterations ofTable;

  private InputNames(Alterations known, Alterations ofTable) {
    this.known = known;
    this.ofTable = ofTable;
  }

  public static TableSchema follow(TableSchema input, TableSchema table) {
    InputNames names = new InputNames(input.alterations(), table.alterations());
    names.add(input.columns(), table.columns());
    return input.with(names.known);
  }

  private void add(List<Column> fields, List<Column> columns) {
    for (Column column : columns) {
      List<String> names = ofTable.namesOf(column);
      if (names.isEmpty() && column.children().isEmpty()) {
        continue;
      }
      String output = ofTable.outputName(column);
      for (Column field : fields.stream().filter(each -> each.name().equals(output)).toList()) {
        if (!names.isEmpty() && !known.namesOf(field).contains(column.name())) {
          known = known.revised(known.revision() + 1).naming(field, column.name(), output);
        }
        add(field.leaf().children(), column.leaf().children());
      }
    }
  }
}
