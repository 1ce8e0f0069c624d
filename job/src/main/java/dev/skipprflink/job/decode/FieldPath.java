package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.json.JsonCursor;
import dev.skipprflink.job.decode.json.StringScanner;
import dev.skipprflink.job.decode.rules.Value;
import java.util.Arrays;
import java.util.List;

/**
 * A field as the config names it. A key that has the whole name wins over a path through its dots.
 */
public final class FieldPath {
  private final String dotted;
  private final List<String> steps;
  private final byte[] wholeKey;
  private final List<byte[]> stepKeys;

  public FieldPath(String dotted) {
    this.dotted = dotted;
    this.steps = List.of(dotted.split("\\.", -1));
    this.wholeKey = dotted.getBytes(UTF_8);
    this.stepKeys = steps.stream().map(step -> step.getBytes(UTF_8)).toList();
  }

  public String dotted() {
    return dotted;
  }

  /** The field's value; a null if it is missing. */
  Value in(Value.Fields record) {
    if (record.fields().containsKey(dotted)) {
      return record.fields().get(dotted);
    }
    Value value = record;
    for (String step : steps) {
      value = value instanceof Value.Fields object ? object.fields().get(step) : null;
    }
    return value == null ? new Value.Null() : value;
  }

  /** See {@link RecordCursor#peek}. The cursor stands before a JSON object. */
  String peek(JsonCursor in) {
    int start = in.position();
    boolean found = seek(in, wholeKey);
    if (!found && steps.size() > 1) {
      in.moveTo(start);
      found = true;
      for (byte[] key : stepKeys) {
        found = found && seek(in, key);
      }
    }
    if (!found) {
      return null;
    }
    in.peek();
    int from = in.position();
    if (in.takeString()) {
      StringScanner string = in.string();
      return new String(string.array(), string.start(), string.end() - string.start(), UTF_8);
    }
    return in.takeNumber() || in.takeTrue() || in.takeFalse()
        ? new String(in.bytes(), from, in.position() - from, UTF_8)
        : null;
  }

  private static boolean seek(JsonCursor in, byte[] key) {
    if (!in.take('{')) {
      return false;
    }
    do {
      in.peek();
      if (!in.takeString() || !in.take(':')) {
        return false;
      }
      StringScanner string = in.string();
      if (Arrays.equals(string.array(), string.start(), string.end(), key, 0, key.length)) {
        return true;
      }
    } while (in.skipValue() && in.take(','));
    return false;
  }
}
