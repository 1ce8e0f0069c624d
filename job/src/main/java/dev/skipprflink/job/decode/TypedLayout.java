package dev.skipprflink.job.decode;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.schema.Column;
import java.util.List;

/** Rows whose types are known, as one JSON object on each line. Offsets count rows, not bytes. */
public record TypedLayout(List<Column> declared) implements Layout {
  @Override
  public RecordCursor open(Lines lines, Transform.Reshape reshape) {
    return new LineCursor(lines, reshape);
  }
}
