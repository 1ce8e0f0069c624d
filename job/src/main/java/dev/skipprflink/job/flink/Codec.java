package dev.skipprflink.job.flink;

import dev.skipprflink.job.io.StoredJson;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Turns the values of one stream into bytes and back, when they cross between tasks. */
public interface Codec<T> extends Serializable {
  /** Takes ownership of the value. */
  void write(T value, DataOutputView out) throws IOException;

  T read(DataInputView in) throws IOException;

  /** For small values that are plain records. */
  static <T> Codec<T> json(Class<T> type) {
    return new Json<>(type);
  }

  /** See {@link #json}. */
  record Json<T>(Class<T> type) implements Codec<T> {
    @Override
    public void write(T value, DataOutputView out) throws IOException {
      byte[] bytes = StoredJson.write(value);
      out.writeInt(bytes.length);
      out.write(bytes);
    }

    @Override
    public T read(DataInputView in) throws IOException {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      return StoredJson.read(bytes, type, "a message between tasks");
    }
  }
}
