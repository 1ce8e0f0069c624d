package dev.skipprflink.job.schema;

import java.util.List;

/** One action of ALTER TABLE. A column is named by the steps of its path, as they were typed. */
public sealed interface Alteration {
  List<String> column();

  record Rename(List<String> column, List<String> to) implements Alteration {}

  record Merge(List<String> column, List<String> into) implements Alteration {}

  record Drop(List<String> column) implements Alteration {}

  record Widen(List<String> column, ColumnType to) implements Alteration {}
}
