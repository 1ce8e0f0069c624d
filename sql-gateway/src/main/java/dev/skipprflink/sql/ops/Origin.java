package dev.skipprflink.sql.ops;

import dev.skipprflink.config.Place;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.ops.OpsException;
import dev.skipprflink.sql.ops.syntax.Fault;
import java.util.Map;

/**
 * Where an expression or a type was written, for messages.
 *
 * @param label the op, and the column if it has several entries
 */
record Origin(Place place, String label, String text) {
  private static final int MAX_SHOWN = 200;

  static Origin filter(Transform.Op.Filter filter) {
    return new Origin(filter.place(), "filter", filter.condition());
  }

  static Origin entry(Transform.Op op, String kind, Map.Entry<String, String> entry) {
    return new Origin(op.place(), kind + " " + entry.getKey(), entry.getValue());
  }

  /** Words a {@link Fault} in the text for users. */
  void run(Runnable work) throws OpsException {
    try {
      work.run();
    } catch (Fault fault) {
      throw new OpsException(place + ": " + label + ": " + fault.shownIn(text), fault);
    }
  }

  /** How the reason for each failed row starts. */
  String failure() {
    String line = text.strip().replaceAll("\\s*\\R\\s*", " ");
    return label
        + " ("
        + (line.length() > MAX_SHOWN ? line.substring(0, MAX_SHOWN) + "..." : line)
        + ") at "
        + place
        + " failed: ";
  }
}
