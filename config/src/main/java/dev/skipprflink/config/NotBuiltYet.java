package dev.skipprflink.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every setting that is valid but has no feature behind it. Building one deletes its line here. */
final class NotBuiltYet {
  private static final List<Feature> OF_PIPELINES =
      List.of(when("type", "copy"), when("type", "cdc"), any("cdc"), when("chaos_mode", true));

  private static final List<Feature> OF_RUNS =
      List.of(
          when("wal_storage", "s3"),
          when("wal_storage", "clustered"),
          when("reset_offsets", true),
          when("reset_metadata", true));

  private static final List<Feature> OF_THE_ENGINE = List.of(when("store.type", "dynamodb"));

  private NotBuiltYet() {}

  /** A key, and the value that is not built; without one, any value that is not empty. */
  private record Feature(String key, Optional<Object> value) {}

  static List<Problem> inPipeline(Bound<PipelineSettings> pipeline) {
    return used(OF_PIPELINES, pipeline);
  }

  static List<Problem> inEveryPipeline(Bound<EngineSettings> engine, Bound<RunSettings> run) {
    List<Problem> problems = used(OF_THE_ENGINE, engine);
    problems.addAll(used(OF_RUNS, run));
    if (engine.value().isPresent() && engine.value().get().schemasOnS3()) {
      problems.add(
          new Problem(
              engine.given().get(EngineSettings.BUCKET_KEY).place(),
              "storage mode s3 with a bucket is not supported yet; set skipprd_el_storage_mode to local"));
    }
    return problems;
  }

  private static List<Problem> used(List<Feature> features, Bound<?> settings) {
    List<Problem> problems = new ArrayList<>();
    for (Feature feature : features) {
      Given given = settings.given().get(feature.key());
      if (given == null) {
        continue;
      }
      boolean oneValue = feature.value().isPresent();
      if (oneValue ? given.value().equals(feature.value().get()) : !isEmpty(given.value())) {
        String setting = feature.key() + (oneValue ? "=" + given.value() : "");
        problems.add(new Problem(given.place(), setting + " is not supported yet"));
      }
    }
    return problems;
  }

  private static boolean isEmpty(Object value) {
    return value.equals("") || value.equals(List.of()) || value.equals(Map.of());
  }

  private static Feature any(String key) {
    return new Feature(key, Optional.empty());
  }

  private static Feature when(String key, Object value) {
    return new Feature(key, Optional.of(value));
  }
}
