package dev.skipprflink.sql.table;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.sql.dialect.Suggestion;
import dev.skipprflink.sql.dialect.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The configured pipelines. One is set up only when it is asked for, since that may fail. */
public record Pipelines(List<String> names, Function<String, Pipeline> byName) {
  public Pipelines {
    names = List.copyOf(names);
  }

  /** The name as configured, if there is one. */
  Optional<String> spelling(String typed) {
    return TableName.spelling(typed, names);
  }

  public Pipeline get(String typed) {
    return byName.apply(nameOf(typed));
  }

  /** The name as configured. */
  public String nameOf(String typed) {
    return spelling(typed)
        .orElseThrow(
            () ->
                new SkipprException(
                    "Pipeline '"
                        + typed
                        + "' not found. "
                        + choices()
                        + Suggestion.of(typed, names)));
  }

  String choices() {
    return names.isEmpty()
        ? "No pipeline is defined."
        : names.stream()
            .map(TableName::typed)
            .collect(Collectors.joining(", ", "The pipelines are: ", "."));
  }
}
