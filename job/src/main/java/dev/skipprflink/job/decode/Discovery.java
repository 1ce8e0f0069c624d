package dev.skipprflink.job.decode;

import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * Infers a schema from a sample of JSON Lines. The same lines in the same order give the same
 * schema. It holds the sample in memory, so the caller bounds its size.
 */
public final class Discovery {
  private final List<Lines> sample = new ArrayList<>();

  /** Adds to the sample. The bytes are kept, and must not change afterwards. */
  public void add(Lines lines) {
    if (!lines.truncated()) {
      sample.add(lines.length() < lines.bytes().length / 2 ? trimmed(lines) : lines);
    }
  }

  private static Lines trimmed(Lines lines) {
    byte[] used = Arrays.copyOf(lines.bytes(), lines.length());
    return new Lines(
        lines.sourceUri(), lines.offsetKey(), lines.offset(), used, used.length, false);
  }

  /**
   * Adds the columns that the sample needs to {@code saved}, in first-seen order. Saved columns
   * keep their id, name and type, and a record that would be a deadletter adds nothing.
   */
  public TableSchema extend(TableSchema saved) {
    Inference inference = new Inference(saved);
    for (Lines lines : sample) {
      feed(inference, new LineCursor(lines, 0), (rejection, index) -> {});
    }
    TableSchema extended = inference.schema();
    SchemaLog.newSiblings(saved, extended);
    return extended;
  }

  /** Adds the remaining lines, and reports by its index each one that was found not to fit. */
  static void feed(Inference inference, LineCursor line, ObjIntConsumer<Rejection> rejected) {
    while (line.next()) {
      if (!inference.isFamiliar(line.json())) {
        try {
          inference.add(line.parse());
        } catch (Rejection rejection) {
          rejected.accept(rejection, line.index());
        }
      }
    }
  }
}
