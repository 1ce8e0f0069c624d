package dev.skipprflink.submitter.output;

import dev.skipprflink.submitter.run.Events;
import java.time.Clock;

/** The values of {@code --output} on {@code discover} and {@code sync}. */
public enum OutputMode {
  PROGRESS,
  TEXT,
  JSON;

  /** {@code live}: whether the progress mode may draw its bar. */
  public Events events(String pipeline, Terminal terminal, boolean live) {
    return switch (this) {
      case PROGRESS -> new ProgressEvents(pipeline, terminal, live);
      case TEXT -> new TextEvents(pipeline, terminal);
      case JSON -> new JsonEvents(pipeline, terminal, Clock.systemUTC());
    };
  }
}
