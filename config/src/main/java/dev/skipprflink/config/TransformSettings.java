package dev.skipprflink.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A pipeline's {@code transform} block. Lists of fields are comma-separated text. */
record TransformSettings(
    @Setting(
            description = "One table per value of these fields.",
            variable = "TRANSFORM_NAMESPACE_FIELDS")
        Optional<String> namespaceFields,
    @Setting(description = "Fields to partition by.", variable = "TRANSFORM_BATCH_PARTITION_FIELDS")
        Optional<String> batchPartitionFields,
    @Setting(
            description = "The only partition values.",
            variable = "TRANSFORM_PARTITION_ALLOWED_VALUES")
        Optional<String> partitionAllowedValues,
    @Setting(
            description = "The first of these present is the row's time.",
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
            description = "Columns to sort each file by.",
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
    }
  }

  record Aggregate(
      @Setting(description = "The aggregate's name.") String id,
      @Setting(description = "The fields to group by.") List<String> keyFields,
      @Setting(description = "The totals, by name.") Map<String, Measure> measures)
      implements CheckedSettings {

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (keyFields.isEmpty()) {
        problem.accept("key_fields", "an aggregate needs at least one key field");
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
  }
}
