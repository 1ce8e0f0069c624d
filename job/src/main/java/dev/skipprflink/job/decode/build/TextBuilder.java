package dev.skipprflink.job.decode.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.rules.Cell;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/** A column of text, or of bytes. */
public final class TextBuilder extends SpanBuilder {
  private byte[] data = new byte[0];

  TextBuilder() {}

  /** Sets the value to a range of bytes, which in a column of text are valid UTF-8. */
  public void set(int index, byte[] utf8, int start, int end) {
    int used = spanStart();
    int needed = used + end - start;
    if (needed > data.length) {
      data = Arrays.copyOf(data, Math.max(needed, 2 * used));
    }
    System.arraycopy(utf8, start, data, used, end - start);
    setSpan(index, needed);
  }

  @Override
  void setCell(int index, Cell cell) {
    byte[] bytes =
        cell instanceof Cell.Bytes raw
            ? raw.bytes().array()
            : ((Cell.Text) cell).text().getBytes(UTF_8);
    set(index, bytes, 0, bytes.length);
  }

  @Override
  void export(int count, List<ArrowBuf> buffers, FieldVector vector) {
    int used = spanStart();
    buffers.add(exportOffsets(count));
    buffers.add(Buffers.of(data, used));
    if (used < data.length / 4) {
      data = new byte[used];
    }
  }
}
