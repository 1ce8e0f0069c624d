package dev.skipprflink.sql.ops;

import dev.skipprflink.job.batch.RowBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * Some rows of a batch, to be copied out of its vectors buffer by buffer. If it is all of them, the
 * buffers are shared instead.
 */
final class Selection {
  /** In ascending order; null for all. */
  private final int[] rows;

  private final int count;

  private Selection(int[] rows, int count) {
    this.rows = rows;
    this.count = count;
  }

  static Selection all(int count) {
    return new Selection(null, count);
  }

  static Selection of(int[] rows) {
    return new Selection(rows, rows.length);
  }

  /** Fills an empty vector of the source's type. The source stays as it is. */
  void copy(FieldVector source, FieldVector target) {
    copyOwnBuffers(source, target);
    List<FieldVector> children = source.getChildrenFromFields();
    Selection below = source instanceof ListVector list ? elements(list) : this;
    List<FieldVector> targets = target.getChildrenFromFields();
    for (int i = 0; i < children.size(); i++) {
      below.copy(children.get(i), targets.get(i));
    }
  }

  /** As {@link #copy}, but leaves the children to the caller. */
  void copyOwnBuffers(FieldVector source, FieldVector target) {
    if (count == 0) {
      target.setInitialCapacity(0);
      target.allocateNew();
      return;
    }
    int nulls = source.getNullCount();
    if (rows == null) {
      target.loadFieldBuffers(new ArrowFieldNode(count, nulls), source.getFieldBuffers());
      return;
    }
    List<ArrowBuf> buffers = new ArrayList<>();
    try {
      // Given no bits and no nulls, Arrow sets them all.
      buffers.add(nulls == 0 ? RowBatch.ALLOCATOR.getEmpty() : bits(source.getValidityBuffer()));
      if (source instanceof BitVector) {
        buffers.add(bits(source.getDataBuffer()));
      } else if (source instanceof BaseFixedWidthVector fixed) {
        buffers.add(values(fixed.getDataBuffer(), fixed.getTypeWidth()));
      } else if (!(source instanceof StructVector)) {
        buffers.add(offsets(source.getOffsetBuffer()));
        if (source instanceof BaseVariableWidthVector) {
          buffers.add(bytes(source, buffers.get(1)));
        }
      }
      target.loadFieldBuffers(
          new ArrowFieldNode(
              count, nulls == 0 ? 0 : BitVectorHelper.getNullCount(buffers.get(0), count)),
          buffers);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
  }

  private Selection elements(ListVector list) {
    if (rows == null) {
      return all(count == 0 ? 0 : list.getDataVector().getValueCount());
    }
    ByteBuffer offsets = view(list.getOffsetBuffer());
    int total = 0;
    for (int row : rows) {
      total += length(offsets, row);
    }
    int[] elements = new int[total];
    int next = 0;
    for (int row : rows) {
      for (int element = start(offsets, row); element < start(offsets, row + 1); element++) {
        elements[next++] = element;
      }
    }
    return of(elements);
  }

  private ArrowBuf bits(ArrowBuf source) {
    ByteBuffer from = view(source);
    byte[] bits = new byte[(count + 7) / 8];
    for (int i = 0; i < count; i++) {
      bits[i >> 3] |= (byte) (((from.get(rows[i] >> 3) >> (rows[i] & 7)) & 1) << (i & 7));
    }
    ArrowBuf target = RowBatch.ALLOCATOR.buffer(bits.length);
    target.setBytes(0, bits);
    return target;
  }

  private ArrowBuf values(ArrowBuf source, int width) {
    ArrowBuf target = RowBatch.ALLOCATOR.buffer((long) count * width);
    ByteBuffer from = view(source);
    ByteBuffer to = view(target);
    if (width == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        to.putInt(i * Integer.BYTES, from.getInt(rows[i] * Integer.BYTES));
      }
    } else {
      for (int part = 0; part < width; part += Long.BYTES) {
        for (int i = 0; i < count; i++) {
          to.putLong(i * width + part, from.getLong(rows[i] * width + part));
        }
      }
    }
    return target;
  }

  private ArrowBuf offsets(ArrowBuf source) {
    ArrowBuf target = RowBatch.ALLOCATOR.buffer((count + 1L) * Integer.BYTES);
    ByteBuffer from = view(source);
    ByteBuffer to = view(target);
    int end = 0;
    to.putInt(0, 0);
    for (int i = 0; i < count; i++) {
      end += length(from, rows[i]);
      to.putInt((i + 1) * Integer.BYTES, end);
    }
    return target;
  }

  /** Neighbouring rows are copied at once. */
  private ArrowBuf bytes(FieldVector source, ArrowBuf targetOffsets) {
    ArrowBuf target = RowBatch.ALLOCATOR.buffer(start(view(targetOffsets), count));
    ByteBuffer offsets = view(source.getOffsetBuffer());
    ByteBuffer from = view(source.getDataBuffer());
    ByteBuffer to = view(target);
    int written = 0;
    int next = 0;
    while (next < count) {
      int start = start(offsets, rows[next]);
      do {
        next++;
      } while (next < count && rows[next] == rows[next - 1] + 1);
      int length = start(offsets, rows[next - 1] + 1) - start;
      to.put(written, from, start, length);
      written += length;
    }
    return target;
  }

  private static int start(ByteBuffer offsets, int row) {
    return offsets.getInt(row * Integer.BYTES);
  }

  private static int length(ByteBuffer offsets, int row) {
    return start(offsets, row + 1) - start(offsets, row);
  }

  /** Unlike an {@code ArrowBuf}, it does not check a reference count at each access. */
  private static ByteBuffer view(ArrowBuf buffer) {
    return buffer
        .nioBuffer(0, (int) Math.min(buffer.capacity(), Integer.MAX_VALUE))
        .order(ByteOrder.LITTLE_ENDIAN);
  }
}
