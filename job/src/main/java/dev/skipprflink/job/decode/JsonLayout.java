package dev.skipprflink.job.decode;

import dev.skipprflink.config.Transform;

/**
 * One JSON object on each line.
 *
 * @param unwrapped whether the lines are the elements at {@code record_field_path} already
 */
public record JsonLayout(boolean unwrapped) implements Layout {
  public static final JsonLayout LINES = new JsonLayout(false);
  public static final JsonLayout UNWRAPPED = new JsonLayout(true);

  @Override
  public RecordCursor open(Lines lines, Transform.Reshape reshape) {
    return new LineCursor(lines, reshape);
  }
}
