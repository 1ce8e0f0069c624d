package dev.skipprflink.sql.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.Arrays;
import java.util.Map;
import org.apache.flink.table.data.StringData;

/** Of text and binary, in the order of their bytes. */
final class BytesStats extends FieldStats {
  /** Of a longer value only the start is shown, or a wide table could fill the memory. */
  private static final int SHOWN_BYTES = 1024;

  private final boolean isText;
  private final Lengths lengths = new Lengths();
  private byte[] min;
  private byte[] max;

  BytesStats(String name, Column column) {
    super(name, column);
    isText = column.kind() == ColumnType.Kind.STRING;
  }

  @Override
  void addValue(Object value) {
    byte[] bytes = isText ? ((StringData) value).toBytes() : (byte[]) value;
    lengths.add(bytes.length);
    int kept = Math.min(bytes.length, SHOWN_BYTES + 1); // One more tells that it is cut.
    if (min == null || Arrays.compareUnsigned(bytes, 0, kept, min, 0, min.length) < 0) {
      min = Arrays.copyOf(bytes, kept);
    }
    if (max == null || Arrays.compareUnsigned(bytes, 0, kept, max, 0, max.length) > 0) {
      max = Arrays.copyOf(bytes, kept);
    }
  }

  @Override
  void describe(Map<String, Object> figures) {
    describe(figures, "min", min);
    describe(figures, "max", max);
    lengths.describe(figures, "bytes");
  }

  private void describe(Map<String, Object> figures, String key, byte[] kept) {
    if (kept == null) {
      figures.put(key, null);
      return;
    }
    int end = Math.min(kept.length, SHOWN_BYTES);
    while (isText && end > 0 && end < kept.length && continuesCharacter(kept[end])) {
      end--;
    }
    figures.put(key, isText ? new String(kept, 0, end, UTF_8) : Arrays.copyOf(kept, end));
    if (end < kept.length) {
      figures.put(key + "_is_cut", true);
    }
  }

  private static boolean continuesCharacter(byte utf8) {
    return (utf8 & 0xC0) == 0x80;
  }
}
