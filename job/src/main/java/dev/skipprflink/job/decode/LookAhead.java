package dev.skipprflink.job.decode;

import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.Map;

/** One change of schema, for all that the rest of some lines need. */
final class LookAhead {
  private final Lines lines;
  private final int from;
  private final Map<Integer, Rejection> rejections = new HashMap<>();
  private TableSchema before;
  private TableSchema after;

  private LookAhead(Lines lines, int from) {
    this.lines = lines;
    this.from = from;
  }

  /** Evolves the table for the lines from index {@code from} on. */
  static LookAhead evolve(SchemaRegistry schemas, String table, Lines lines, int from) {
    LookAhead lookAhead = new LookAhead(lines, from);
    lookAhead.after = schemas.evolve(table, lookAhead::extend);
    SchemaLog.newFields(lookAhead.before, lookAhead.after);
    SchemaLog.newSiblings(lookAhead.before, lookAhead.after);
    return lookAhead;
  }

  /** Runs again after a lost race, so it keeps nothing from an earlier run. */
  private TableSchema extend(TableSchema current) {
    before = current;
    rejections.clear();
    Inference inference = new Inference(current);
    Discovery.feed(inference, lines, from, (rejection, index) -> rejections.put(index, rejection));
    return inference.schema();
  }

  TableSchema schema() {
    return after;
  }

  /** Why the line at this index got no columns for its new fields. */
  Rejection rejectionOf(int index) {
    return rejections.getOrDefault(index, Rejection.tooManyColumns());
  }
}
