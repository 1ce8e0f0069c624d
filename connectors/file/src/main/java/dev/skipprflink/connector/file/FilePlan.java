package dev.skipprflink.connector.file;

import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** What is unread of one file. It is cut into parts as they are asked for. */
interface FilePlan {
  Optional<FilePart> next() throws IOException;

  /** After the last part: whether the file's end was left to be read later. */
  boolean isWaiting();

  /** About the lines that start in that run of the file's bytes, if they can be read alone. */
  default Optional<FilePart> window(Span bytes) throws IOException {
    return Optional.empty();
  }

  /** A plan that is cut already. */
  static FilePlan of(List<FilePart> parts, boolean waiting) {
    Deque<FilePart> rest = new ArrayDeque<>(parts);
    return new FilePlan() {
      @Override
      public Optional<FilePart> next() {
        return Optional.ofNullable(rest.poll());
      }

      @Override
      public boolean isWaiting() {
        return waiting;
      }
    };
  }
}
