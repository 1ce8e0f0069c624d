package dev.skipprflink.job.decode;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;

/** Bytes in which no records could be found. They are one deadletter. */
public record BrokenLayout(FailureCode code, String reason) implements Layout {
  /** For the start of a record that is past {@link Lines#MAX_LINE_BYTES}. */
  public static final BrokenLayout TOO_LARGE =
      new BrokenLayout(
          FailureCode.RECORD_TOO_LARGE,
          "The record is past the limit of " + (Lines.MAX_LINE_BYTES >> 20) + " MiB");

  public Rejection rejection() {
    return new Rejection(code, reason);
  }

  @Override
  public RecordCursor open(Lines lines, Transform.Reshape reshape) {
    return new RecordCursor() {
      private boolean started;

      @Override
      public boolean next() {
        boolean first = !started;
        started = true;
        return first;
      }

      @Override
      public int length() {
        return lines.length();
      }

      @Override
      public Lines raw() {
        return lines.part(0, lines.length(), lines.offset());
      }

      @Override
      public Value.Fields parse() throws Rejection {
        throw rejection();
      }
    };
  }
}
