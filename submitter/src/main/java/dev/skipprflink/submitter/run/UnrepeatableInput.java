package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a run owes its user when the source cannot be read a second time. */
public final class UnrepeatableInput {
  private static final Logger LOG = LoggerFactory.getLogger(UnrepeatableInput.class);

  private UnrepeatableInput() {}

  /** Refuses, before anything is read, pipelines that would take records from each other. */
  public static void checkNotShared(List<String> names, Function<String, Pipeline> byName) {
    Map<String, String> readers = new HashMap<>();
    for (String name : names) {
      inputOf(name, byName)
          .ifPresent(
              input -> {
                String other = readers.put(input, name);
                if (other != null) {
                  throw new SkipprException(
                      "Pipelines '"
                          + other
                          + "' and '"
                          + name
                          + "' both read "
                          + input
                          + ", which only one can. Choose one with --pipeline; nothing has been read.");
                }
              });
    }
  }

  /** The failure of ingest, with where to go on from if running again is not enough. */
  static RuntimeException explain(
      RuntimeException failure, Pipeline pipeline, Log log, Tally tally) {
    Optional<String> input = pipeline.source().unrepeatableInput();
    if (input.isEmpty()) {
      return failure;
    }
    String bound = "";
    try {
      log.refresh();
    } catch (SkipprException unreadable) {
      bound = "at least ";
    }
    Events.Progress done = tally.progress(log.state(), Map.of(), false);
    return new SkipprException(
        (failure instanceof SkipprException
                ? failure.getMessage()
                : "Ingest failed; the file in logs/ says why.")
            + whereToGoOn(input.get(), bound, done),
        failure);
  }

  /** After a stop, the next run does not go on by itself. */
  static void warnOfStop(Pipeline pipeline, Events.Progress done) {
    pipeline
        .source()
        .unrepeatableInput()
        .ifPresent(input -> LOG.warn("The run was stopped.{}", whereToGoOn(input, "", done)));
  }

  private static String whereToGoOn(String input, String bound, Events.Progress done) {
    if (done.recordsRead() == 0 && bound.isEmpty()) {
      return " No record of " + input + " was committed.";
    }
    return " Of "
        + input
        + ", which cannot be read again, "
        + bound
        + "the first "
        + done.recordsRead()
        + " records were committed: send only those after them.";
  }

  private static Optional<String> inputOf(String name, Function<String, Pipeline> byName) {
    try {
      return byName.apply(name).source().unrepeatableInput();
    } catch (SkipprException cannotRun) {
      return Optional.empty(); // Its own turn reports that.
    }
  }
}
