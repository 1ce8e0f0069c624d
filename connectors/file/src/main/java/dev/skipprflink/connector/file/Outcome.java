package dev.skipprflink.connector.file;

import dev.skipprflink.job.log.Span;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * How far a reader got with a part, where the planner cannot know: it was a stream, or its file
 * went away.
 *
 * @param reached the offset up to which it was read
 */
record Outcome(String key, Span span, long reached, FileNote note) implements Serializable {
  /** Those of one split. */
  record Event(List<Outcome> outcomes) implements SourceEvent {}
}
