package dev.skipprflink.job.log;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;

/** What an entry says. The names of these records' components are part of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "epoch", value = Change.EpochStarted.class),
  @JsonSubTypes.Type(name = "rows", value = Change.RowsCommitted.class),
  @JsonSubTypes.Type(name = "end", value = Change.RunEnded.class),
  @JsonSubTypes.Type(name = "schema", value = Change.SchemaChanged.class),
  @JsonSubTypes.Type(name = "reclaim", value = Change.Reclaimed.class),
  @JsonSubTypes.Type(name = "reset", value = Change.Reset.class)
})
public sealed interface Change {
  /** Fences every earlier epoch. */
  record EpochStarted(Epoch epoch) implements Change {}

  /** Commits slices of synced segments, and the source positions whose records they hold. */
  record RowsCommitted(
      Epoch epoch, List<Slice> slices, Map<String, Position> positions, long sourceBytes)
      implements Change {}

  /** The run will commit no more rows. Tells delivery to drain, and fences the run's epoch. */
  record RunEnded(Run run) implements Change {}

  record SchemaChanged(String table, TableSchema schema) implements Change {}

  /** Forgets the table's commits up to and with this entry number, because they are delivered. */
  record Reclaimed(String table, long through) implements Change {}

  /**
   * Forgets all rows and positions, and fences the writer.
   *
   * @param markers the destination's markers, which the user has hereby chosen to overrule
   * @param schemas schemas taken over from the destination's tables
   */
  record Reset(Run run, Map<String, Marker> markers, Map<String, TableSchema> schemas)
      implements Change {}
}
