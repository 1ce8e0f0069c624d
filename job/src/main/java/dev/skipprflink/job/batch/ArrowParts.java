package dev.skipprflink.job.batch;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * The nodes and buffers of an Arrow batch, gathered field by field, each before its children. It
 * holds the buffers until it is closed.
 */
public final class ArrowParts implements AutoCloseable {
  private static final int DECIMAL_BYTES = 16;

  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();

  /** Of one value, or 0 if the kind has no one width. */
  public static int width(ColumnType.Kind kind) {
    return switch (kind) {
      case INT, FLOAT, DATE -> Integer.BYTES;
      case LONG, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ -> Long.BYTES;
      case DECIMAL -> DECIMAL_BYTES;
      case BOOLEAN, STRING, BINARY, RECORD, ARRAY -> 0;
    };
  }

  public void node(int length, int nulls) {
    nodes.add(new ArrowFieldNode(length, nulls));
  }

  /** Adds a buffer of this size, for the caller to fill. */
  public ArrowBuf buffer(long size) {
    ArrowBuf buffer = RowBatch.ALLOCATOR.buffer(size).writerIndex(size);
    buffers.add(buffer);
    return buffer;
  }

  public void buffer(byte[] bytes, int size) {
    buffer(size).setBytes(0, bytes, 0, size);
  }

  public void buffer(int[] numbers, int count) {
    int size = count * Integer.BYTES;
    buffer(size)
        .nioBuffer(0, size)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asIntBuffer()
        .put(numbers, 0, count);
  }

  /** Adds a buffer that its owner may then let go of. */
  public void share(ArrowBuf buffer) {
    buffer.getReferenceManager().retain();
    buffers.add(buffer);
  }

  /** Adds a column that is null in every row. */
  public void nulls(Column column, int rows) {
    long bitmap = (rows + 7L) / 8;
    node(rows, rows);
    zeros(bitmap);
    switch (column.kind()) {
      case RECORD -> column.children().forEach(child -> nulls(child, rows));
      case ARRAY -> {
        zeros((rows + 1L) * Integer.BYTES);
        nulls(column.element(), 0);
      }
      case STRING, BINARY -> {
        zeros((rows + 1L) * Integer.BYTES);
        zeros(0);
      }
      case BOOLEAN -> zeros(bitmap);
      default -> zeros((long) rows * width(column.kind()));
    }
  }

  public void addAll(ArrowParts others) {
    nodes.addAll(others.nodes);
    others.buffers.forEach(this::share);
  }

  /** The batch outlives this, and is for the caller to close. */
  public ArrowRecordBatch toBatch(int rows) {
    return new ArrowRecordBatch(rows, List.copyOf(nodes), List.copyOf(buffers));
  }

  @Override
  public void close() {
    buffers.forEach(ArrowBuf::close);
    buffers.clear();
  }

  private void zeros(long size) {
    buffer(size).setZero(0, size);
  }
}
