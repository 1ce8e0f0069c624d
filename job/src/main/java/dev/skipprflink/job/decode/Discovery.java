package dev.skipprflink.job.decode;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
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
    sample.add(
        lines.length() < lines.bytes().length / 2
            ? lines.part(0, lines.length(), lines.offset())
            : lines);
  }

  /**
   * Adds the columns that the sample needs to {@code saved}, in first-seen order. Saved columns
   * keep their id, name and type, and a record that would be a deadletter adds nothing.
   */
  public TableSchema extend(TableSchema saved) {
    Inference inference = new Inference(saved);
    for (Lines lines : sample) {
      feed(inference, lines, 0, (rejection, index) -> {});
    }
    TableSchema extended = inference.schema();
    SchemaLog.newSiblings(saved, extended);
    return extended;
  }

  /** Adds the remaining lines, and reports by its index each one that was found not to fit. */
  static void feed(Inference inference, Lines lines, int from, ObjIntConsumer<Rejection> rejected) {
    RecordCursor line = lines.layout().open(lines, Transform.Reshape.NONE);
    for (int index = 0; line.next(); index++) {
      if (index >= from && !line.isFamiliar(inference)) {
        try {
          inference.add(line.parse());
        } catch (Rejection rejection) {
          rejected.accept(rejection, index);
        }
      }
    }
  }
}
