package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.rules.Excerpts;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;
import java.util.List;

/**
 * Steps through the elements of the array at {@code record_field_path} in each of some JSON lines.
 * A line that has no such array is one record, which cannot be parsed.
 */
final class ElementCursor implements RecordCursor {
  private final RecordCursor documents;
  private final FieldPath path;
  private List<Value> elements = List.of();
  private Rejection fault;
  private Lines document;
  private int index;

  ElementCursor(RecordCursor documents, FieldPath path) {
    this.documents = documents;
    this.path = path;
  }

  @Override
  public boolean next() {
    index++;
    while (index >= elements.size()) {
      if (!documents.next()) {
        return false;
      }
      index = 0;
      document = null;
      try {
        fault = null;
        elements = elementsOf(documents.parse());
      } catch (Rejection rejection) {
        fault = rejection;
        elements = List.of(new Value.Null());
      }
    }
    return true;
  }

  private List<Value> elementsOf(Value.Fields parsed) throws Rejection {
    if (path.in(parsed) instanceof Value.Items array) {
      return array.items();
    }
    throw new Rejection(
        FailureCode.NO_RECORD_ARRAY,
        "There is no array at record_field_path '"
            + Excerpts.of(path.dotted())
            + "'. The document's keys are: "
            + Excerpts.of(String.join(", ", parsed.fields().keySet())));
  }

  @Override
  public int length() {
    return documents.length() / elements.size();
  }

  /**
   * An element takes at least a byte, so its number added to the line's offset stays in the line.
   */
  @Override
  public Lines raw() {
    if (document == null) {
      document = documents.raw();
    }
    if (fault != null) {
      return document;
    }
    byte[] json = elements.get(index).toJson().getBytes(UTF_8);
    return new Lines(
        document.sourceUri(),
        document.offsetKey(),
        document.offset() + index,
        json,
        json.length,
        JsonLayout.UNWRAPPED);
  }

  @Override
  public Value.Fields parse() throws Rejection {
    if (fault != null) {
      throw fault;
    }
    if (elements.get(index) instanceof Value.Fields record) {
      return record;
    }
    throw Rejection.notAnObject(elements.get(index));
  }
}
