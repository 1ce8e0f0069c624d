package dev.skipprflink.job.format;

import dev.skipprflink.config.FormatSettings;
import dev.skipprflink.config.Transform;
import java.io.Serializable;
import java.util.List;

/**
 * What the config says of how to read a source's bytes. A text that it does not give is empty.
 *
 * @param headerRow counted from 1; 0 for no header; {@link #DETECT} if it is not given
 */
public record ReadOptions(
    String format,
    String encoding,
    String delimiter,
    int headerRow,
    List<String> nullValues,
    String dateFormat,
    String decimalSeparator,
    Transform.Reshape reshape)
    implements Serializable {
  public static final int DETECT = -1;
  public static final ReadOptions DEFAULT = of(FormatSettings.DETECTED, Transform.NONE);

  public static ReadOptions of(FormatSettings keys, Transform transform) {
    return new ReadOptions(
        keys.format().orElse(""),
        keys.encoding().orElse(""),
        keys.delimiter().orElse(""),
        keys.headerRow().orElse(DETECT),
        keys.nullValues(),
        keys.dateFormat().orElse(""),
        keys.decimalSeparator().orElse(""),
        transform.reshape());
  }
}
