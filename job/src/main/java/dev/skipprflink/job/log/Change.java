package dev.skipprflink.job.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What an entry says. The names of these records' components are part of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "epoch", value = Change.EpochStarted.class),
  @JsonSubTypes.Type(name = "rows", value = Change.RowsCommitted.class),
  @JsonSubTypes.Type(name = "end", value = Change.RunEnded.class),
  @JsonSubTypes.Type(name = "schema", value = Change.SchemaChanged.class),
  @JsonSubTypes.Type(name = "schemas", value = Change.SchemasChanged.class),
  @JsonSubTypes.Type(name = "aggregate", value = Change.AggregateBuilt.class),
  @JsonSubTypes.Type(name = "reclaim", value = Change.Reclaimed.class),
  @JsonSubTypes.Type(name = "reclaims", value = Change.TablesReclaimed.class),
  @JsonSubTypes.Type(name = "refit", value = Change.Refitted.class),
  @JsonSubTypes.Type(name = "resync", value = Change.ResyncAsked.class),
  @JsonSubTypes.Type(name = "reset", value = Change.Reset.class),
  @JsonSubTypes.Type(name = "alter", value = Change.Altered.class),
  @JsonSubTypes.Type(name = "pause", value = Change.Paused.class),
  @JsonSubTypes.Type(name = "drop-schemas", value = Change.SchemasDropped.class),
  @JsonSubTypes.Type(name = "drop-table", value = Change.TableDropped.class),
  @JsonSubTypes.Type(name = "drop-pipeline", value = Change.PipelineDropped.class)
})
public sealed interface Change {
  /** The version of its entry: the oldest that can say it. */
  default int formatVersion() {
    return StoredJson.VERSION;
  }

  /** Fences every earlier epoch. */
  record EpochStarted(Epoch epoch) implements Change {
    public EpochStarted {
      Objects.requireNonNull(epoch);
    }
  }

  /**
   * Commits slices of synced segments, and the source positions whose records they hold.
   *
   * @param totals what these rows add to each aggregate. One that is not listed is forgotten.
   * @param closing null, unless these rows come of replaying or purging deadletters
   */
  record RowsCommitted(
      Epoch epoch,
      List<Slice> slices,
      Map<String, Position> positions,
      long sourceBytes,
      Counts counts,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Totals> totals,
      @JsonInclude(JsonInclude.Include.NON_NULL) Closing closing)
      implements Change {
    public RowsCommitted {
      counts = Objects.requireNonNullElse(counts, Counts.NONE);
      totals = Objects.requireNonNullElse(totals, List.of());
    }

    public RowsCommitted(
        Epoch epoch, List<Slice> slices, Map<String, Position> positions, long sourceBytes) {
      this(epoch, slices, positions, sourceBytes, Counts.NONE, List.of(), null);
    }

    /** What the writers of one epoch have written, as one entry. */
    public static RowsCommitted together(List<RowsCommitted> writers) {
      List<Slice> slices = new ArrayList<>();
      Map<String, Position> positions = new TreeMap<>();
      long sourceBytes = 0;
      Counts counts = Counts.NONE;
      List<Totals> totals = new ArrayList<>();
      for (RowsCommitted written : writers) {
        slices.addAll(written.slices());
        written
            .positions()
            .forEach((key, position) -> positions.merge(key, position, Position::merge));
        sourceBytes += written.sourceBytes();
        counts = counts.plus(written.counts());
        totals.addAll(written.totals());
      }
      return new RowsCommitted(
          writers.get(0).epoch(), slices, positions, sourceBytes, counts, Totals.sum(totals), null);
    }

    @Override
    public int formatVersion() {
      return Slice.formatVersion(slices);
    }
  }

  /** The run will commit no more rows. Tells delivery to drain, and fences the run's epoch. */
  record RunEnded(Run run) implements Change {}

  /** Only read, from older logs: {@link SchemasChanged} is what is written. */
  record SchemaChanged(String table, TableSchema schema) implements Change {}

  /** Adds or replaces these, and leaves the other schemas as they are. */
  record SchemasChanged(Schemas changed) implements Change {
    @Override
    public int formatVersion() {
      return Math.max(versionFor(changed.tables().values()), versionFor(changed.inputs().values()));
    }
  }

  /**
   * Replaces all commits of a table that nothing was delivered to.
   *
   * @param slices the same rows under the changed schemas, and the deadletters of those that do not
   *     fit
   */
  record Refitted(Epoch epoch, String table, Schemas changed, List<Slice> slices)
      implements Change {
    @Override
    public int formatVersion() {
      return Slice.formatVersion(slices);
    }
  }

  /** Asks the source to copy one of its tables again. It needs no epoch. */
  record ResyncAsked(String sourceTable) implements Change {
    /** The source hears of it by this position, whose end grows with each request. */
    public String positionKey() {
      return "resync/" + sourceTable;
    }

    @Override
    public int formatVersion() {
      return StoredJson.CHANGES_VERSION;
    }
  }

  /** An aggregate's totals over all rows so far. */
  record AggregateBuilt(Totals totals) implements Change {}

  /** Only read, from older logs: {@link TablesReclaimed} is what is written. */
  record Reclaimed(String table, long through) implements Change {}

  /**
   * Forgets each table's commits up to and with its entry number, because they are delivered.
   *
   * @param delivered how far tables are delivered whose commits must stay for now
   */
  record TablesReclaimed(
      Map<String, Long> through,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> delivered)
      implements Change {
    public TablesReclaimed {
      delivered = Objects.requireNonNullElse(delivered, Map.of());
    }
  }

  /**
   * Forgets all rows and positions, and fences the writer.
   *
   * @param markers the destination's markers, which the user has hereby chosen to overrule
   * @param schemas schemas taken over from the destination's tables
   */
  record Reset(Run run, Map<String, Marker> markers, Map<String, TableSchema> schemas)
      implements Change {
    public Reset {
      Objects.requireNonNull(markers);
    }

    @Override
    public int formatVersion() {
      return versionFor(schemas.values());
    }
  }

  /** What a statement of the user's appends, and an older release would not know. */
  sealed interface Ddl extends Change {
    @Override
    default int formatVersion() {
      return StoredJson.DDL_VERSION;
    }
  }

  /** A batch of ALTER TABLE statements. It drops the aggregates' totals, to be built again. */
  record Altered(Schemas changed) implements Ddl {}

  /** DISABLE, which fences the writer, or ENABLE. */
  record Paused(Pause pause) implements Ddl {
    public Paused {
      Objects.requireNonNull(pause);
    }
  }

  /** Forgets the columns of tables with no undelivered rows, and fences the writer. */
  record SchemasDropped(Run run, List<String> tables) implements Ddl {}

  /**
   * Forgets a table's rows and columns, and fences the writer. The source's positions stay.
   *
   * @param marker the destination's, which counts for nothing from here on; or null
   */
  record TableDropped(Run run, String table, Marker marker) implements Ddl {}

  /** A reset that also forgets all schemas, and any pause. */
  record PipelineDropped(Run run, Map<String, Marker> markers) implements Ddl {}

  private static int versionFor(Collection<TableSchema> schemas) {
    return schemas.stream().anyMatch(schema -> schema.revision() > 0)
        ? StoredJson.DDL_VERSION
        : StoredJson.VERSION;
  }
}
