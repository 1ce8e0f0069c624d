package dev.skipprflink.connector.iceberg.sort;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Moves one column's values from Arrow vectors into packed rows, and from packed rows back into
 * Arrow's buffers. A packed value is a byte that says whether it is present, and then its bytes. It
 * goes by how a vector is laid out, so it needs to know no type.
 */
final class Lane {
  private enum Layout {
    BIT,
    FIXED,
    VARIABLE,
    RECORD,
    ARRAY
  }

  private final Field field;
  private final Layout layout;
  private final int width;
  private final Map<Integer, Lane> childrenById;
  private final Lane[] children;

  /** The buffers of the vector being packed. No validity means that the batch lacks the column. */
  private ByteBuffer validityIn;

  private ByteBuffer offsetsIn;
  private ByteBuffer dataIn;

  private final BitSet validityOut = new BitSet();
  private final BitSet bitsOut = new BitSet();
  private final GrowingBuffer endsOut = new GrowingBuffer();
  private final GrowingBuffer dataOut = new GrowingBuffer();
  private int count;

  private Lane(FieldVector shape) {
    field = shape.getField();
    width = shape instanceof BaseFixedWidthVector fixed ? fixed.getTypeWidth() : 0;
    layout =
        switch (shape.getMinorType()) {
          case BIT -> Layout.BIT;
          case STRUCT -> Layout.RECORD;
          case LIST -> Layout.ARRAY;
          default -> width > 0 ? Layout.FIXED : Layout.VARIABLE;
        };
    childrenById = byId(shape.getChildrenFromFields());
    children = childrenById.values().toArray(Lane[]::new);
  }

  /** A lane for each vector, in their order. */
  static Map<Integer, Lane> byId(List<FieldVector> shapes) {
    Map<Integer, Lane> lanes = new LinkedHashMap<>();
    for (FieldVector shape : shapes) {
      lanes.put(ArrowSchemas.byId(List.of(shape)).keySet().iterator().next(), new Lane(shape));
    }
    return lanes;
  }

  /** The lanes pack from these vectors until they are given others. */
  static void packFrom(Map<Integer, Lane> lanes, List<FieldVector> vectors) {
    Map<Integer, FieldVector> byId = ArrowSchemas.byId(vectors);
    lanes.forEach((id, lane) -> lane.packFrom(byId.get(id)));
  }

  private void packFrom(FieldVector vector) {
    validityIn = null;
    if (vector == null) {
      return;
    }
    if (vector.getMinorType() != Types.getMinorTypeForArrowType(field.getType())) {
      throw new IllegalStateException("a batch has " + vector.getField() + " for " + field);
    }
    validityIn = view(vector.getValidityBuffer());
    if (layout == Layout.VARIABLE || layout == Layout.ARRAY) {
      offsetsIn = view(vector.getOffsetBuffer());
    }
    if (layout == Layout.RECORD || layout == Layout.ARRAY) {
      packFrom(childrenById, vector.getChildrenFromFields());
    } else {
      dataIn = view(vector.getDataBuffer());
    }
  }

  void pack(int index, GrowingBuffer row) {
    byte present = validityIn == null ? 0 : bit(validityIn, index);
    row.room(1).put(present);
    if (present == 0) {
      return;
    }
    switch (layout) {
      case BIT -> row.room(1).put(bit(dataIn, index));
      case FIXED -> row.append(dataIn, index * width, width);
      case RECORD -> {
        for (Lane child : children) {
          child.pack(index, row);
        }
      }
      case VARIABLE, ARRAY -> packSpan(index, row);
    }
  }

  private void packSpan(int index, GrowingBuffer row) {
    int start = offsetsIn.getInt(index * Integer.BYTES);
    int end = offsetsIn.getInt((index + 1) * Integer.BYTES);
    row.room(Integer.BYTES).putInt(end - start);
    if (layout == Layout.VARIABLE) {
      row.append(dataIn, start, end - start);
    } else {
      for (int element = start; element < end; element++) {
        children[0].pack(element, row);
      }
    }
  }

  /** Takes the value at the row's position. */
  void unpack(ByteBuffer row) {
    if (row.get() == 0) {
      addNull();
      return;
    }
    switch (layout) {
      case BIT -> bitsOut.set(count, row.get() != 0);
      case FIXED -> take(row, width);
      case VARIABLE -> take(row, row.getInt());
      case RECORD -> {
        for (Lane child : children) {
          child.unpack(row);
        }
      }
      case ARRAY -> {
        for (int left = row.getInt(); left > 0; left--) {
          children[0].unpack(row);
        }
      }
    }
    validityOut.set(count);
    endValue();
  }

  /** Hands over what was unpacked, in the order of Arrow's IPC format. */
  void drainTo(List<ArrowFieldNode> nodes, List<ArrowBuf> buffers) {
    nodes.add(new ArrowFieldNode(count, count - validityOut.cardinality()));
    buffers.add(copy(validityOut));
    if (layout == Layout.VARIABLE || layout == Layout.ARRAY) {
      ArrowBuf offsets = RowBatch.ALLOCATOR.buffer(Integer.BYTES + (long) endsOut.size());
      buffers.add(offsets);
      offsets.writeInt(0);
      offsets.writeBytes(endsOut.array(), 0, endsOut.size());
    }
    if (layout == Layout.BIT) {
      buffers.add(copy(bitsOut));
    } else if (layout == Layout.FIXED || layout == Layout.VARIABLE) {
      buffers.add(copy(dataOut.array(), dataOut.size()));
    }
    for (Lane child : children) {
      child.drainTo(nodes, buffers);
    }
    validityOut.clear();
    bitsOut.clear();
    endsOut.clear();
    dataOut.clear();
    count = 0;
  }

  private void take(ByteBuffer row, int length) {
    dataOut.append(row, row.position(), length);
    row.position(row.position() + length);
  }

  private void addNull() {
    if (layout == Layout.FIXED) {
      dataOut.appendZeros(width);
    } else if (layout == Layout.RECORD) {
      for (Lane child : children) {
        child.addNull();
      }
    }
    endValue();
  }

  private void endValue() {
    if (layout == Layout.VARIABLE) {
      endsOut.room(Integer.BYTES).putInt(dataOut.size());
    } else if (layout == Layout.ARRAY) {
      endsOut.room(Integer.BYTES).putInt(children[0].count);
    }
    count++;
  }

  private ArrowBuf copy(BitSet bits) {
    int length = (count + 7) / 8;
    return copy(Arrays.copyOf(bits.toByteArray(), length), length);
  }

  private static ArrowBuf copy(byte[] bytes, int length) {
    ArrowBuf buffer = RowBatch.ALLOCATOR.buffer(length);
    buffer.writeBytes(bytes, 0, length);
    return buffer;
  }

  private static byte bit(ByteBuffer bits, int index) {
    return (byte) ((bits.get(index >> 3) >> (index & 7)) & 1);
  }

  private static ByteBuffer view(ArrowBuf buffer) {
    return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(ByteOrder.LITTLE_ENDIAN);
  }
}
