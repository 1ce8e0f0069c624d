package dev.skipprflink.config;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A pipeline's {@code transform} block. Lists of fields are comma-separated text. */
record TransformSettings(
    @Setting(
            description = "One table per value of these fields, separated by commas.",
            variable = "TRANSFORM_NAMESPACE_FIELDS")
        Optional<String> namespaceFields,
    @Setting(
            description = "Fields to partition by, separated by commas.",
            variable = "TRANSFORM_BATCH_PARTITION_FIELDS")
        Optional<String> batchPartitionFields,
    @Setting(
            description = "The only partition values, separated by commas.",
            variable = "TRANSFORM_PARTITION_ALLOWED_VALUES")
        Optional<String> partitionAllowedValues,
    @Setting(
            description = "Fields, separated by commas; the first one present is the row's time.",
            variable = "TRANSFORM_BATCH_TIME_FIELDS")
        Optional<String> batchTimeFields,
    @Setting(
            description = "Size of a time partition.",
            choices = {"year", "month", "day", "hour", "minute"},
            variable = "TRANSFORM_BATCH_TIME_UNIT")
        Optional<String> batchTimeUnit,
    @Setting(
            description = "Put before each time folder's name.",
            variable = "TRANSFORM_TIME_PARTITION_PREFIX")
        Optional<String> timePartitionPrefix,
    @Setting(
            description = "Turn nested fields into columns.",
            defaultValue = "false",
            variable = "TRANSFORM_FLATTEN_EVENTS")
        boolean flattenEvents,
    @Setting(
            description = "The array that holds the records.",
            variable = "TRANSFORM_RECORD_FIELD_PATH")
        Optional<String> recordFieldPath,
    @Setting(description = "Constants added to each record.", defaultValue = "{}")
        Map<String, String> injectFields,
    @Setting(
            description = "Columns to sort each file by, separated by commas.",
            variable = "TRANSFORM_BATCH_ORDER_FIELDS")
        Optional<String> batchOrderFields,
    @Setting(description = "Allow single-quoted text in JSON.", defaultValue = "false")
        boolean enableSingleQuoteParsing,
    @Setting(description = "Allow unescaped Unicode in JSON.", defaultValue = "false")
        boolean enableUnicodeParsing,
    @Setting(description = "Steps applied to each row, in order.", defaultValue = "[]")
        List<Op> ops,
    @Setting(description = "Running totals.", defaultValue = "[]") List<Aggregate> aggregates)
    implements CheckedSettings {

  record Op(
      @Setting(description = "Keep the rows for which this is true.") Optional<String> filter,
      @Setting(description = "Keep these columns.") Optional<List<String>> project,
      @Setting(description = "New columns and their expressions.")
          Optional<Map<String, String>> derive,
      @Setting(description = "Old names and their new ones.") Optional<Map<String, String>> rename,
      @Setting(description = "Columns and their new types.") Optional<Map<String, String>> cast)
      implements CheckedSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (Stream.of(filter, project, derive, rename, cast).filter(Optional::isPresent).count()
          != 1) {
        problem.accept("", "an op needs exactly one of: filter, project, derive, rename, cast");
      }
      if (filter.filter(String::isBlank).isPresent()) {
        problem.accept("filter", "filter needs a condition, such as grams > 0");
      }
      project.ifPresent(columns -> checkNames("project", columns, problem));
      derive.ifPresent(pairs -> checkPairs("derive", pairs, "an expression", problem));
      rename.ifPresent(pairs -> checkPairs("rename", pairs, "a new name", problem));
      cast.ifPresent(pairs -> checkPairs("cast", pairs, "a type", problem));
    }

    private static void checkPairs(
        String op, Map<String, String> pairs, String needed, BiConsumer<String, String> problem) {
      checkNames(op, pairs.keySet(), problem);
      pairs.forEach(
          (column, value) -> {
            if (value.isBlank()) {
              problem.accept(
                  op + "." + column, op + " needs " + needed + " for " + Wording.quoted(column));
            }
          });
    }
  }

  record Aggregate(
      @Setting(description = "The aggregate's name.") String id,
      @Setting(description = "The fields to group by.") List<String> keyFields,
      @Setting(description = "The totals, by name.") Map<String, Measure> measures)
      implements CheckedSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (id.isBlank()) {
        problem.accept("id", "an aggregate's id must not be empty");
      }
      if (keyFields.isEmpty()) {
        problem.accept("key_fields", "an aggregate needs at least one key field");
      } else {
        checkNames("key_fields", keyFields, problem);
      }
      if (measures.isEmpty()) {
        problem.accept("measures", "an aggregate needs at least one sum or count");
      }
    }
  }

  record Measure(
      @Setting(description = "The column to add up.") Optional<String> sum,
      @Setting(description = "The column to count, or *.") Optional<String> count)
      implements CheckedSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (sum.isPresent() == count.isPresent()) {
        problem.accept("", "a measure needs exactly one of: sum, count");
      }
      if (sum.filter(column -> column.isBlank() || column.equals("*")).isPresent()) {
        problem.accept("sum", "sum needs the name of a column");
      }
      if (count.filter(String::isBlank).isPresent()) {
        problem.accept("count", "count needs the name of a column, or \"*\" for every row");
      }
    }
  }

  @Override
  public void check(BiConsumer<String, String> problem) {
    if (partitionAllowedValues.isPresent() && batchPartitionFields.isEmpty()) {
      problem.accept(
          "partition_allowed_values",
          "Config dependency missing: partition_allowed_values needs batch_partition_fields");
    }
    if (batchTimeUnit.isPresent() && batchTimeFields.isEmpty()) {
      problem.accept(
          "batch_time_unit", "Config dependency missing: batch_time_unit needs batch_time_fields");
    }
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < aggregates.size(); i++) {
      String id = aggregates.get(i).id();
      if (!ids.add(id)) {
        problem.accept(
            "aggregates[" + i + "].id",
            "two aggregates have the id " + Wording.quoted(id) + "; rename one");
      }
    }
  }

  private static void checkNames(
      String key, Collection<String> columns, BiConsumer<String, String> problem) {
    if (columns.isEmpty()) {
      problem.accept(key, key + " needs at least one column; give one, or remove the op");
    }
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (column.isEmpty()) {
        problem.accept(key, key + " has an empty column name");
      } else if (!seen.add(column)) {
        problem.accept(key, key + " names " + Wording.quoted(column) + " twice; keep one");
      }
    }
  }
}
