package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.rules.FailureCode;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the records of text in a known format. */
final class TextReader implements ResumableReader {
  private final Window window;
  private final Framer framer;
  private final SingleByteText text;
  private final Ending ending;
  private final Consumer<String> notes;
  private long offset;
  private boolean done;
  private boolean waiting;

  TextReader(
      Window window,
      Framer framer,
      SingleByteText text,
      long resume,
      Ending ending,
      Consumer<String> notes) {
    this.window = window;
    this.framer = framer;
    this.text = text;
    this.offset = resume;
    this.ending = ending;
    this.notes = notes;
  }

  @Override
  public Optional<Lines> next() throws IOException {
    while (!done) {
      Optional<Lines> found = framer.whole();
      if (found.isEmpty() && !window.hasEnded()) {
        window.fill();
        continue;
      }
      if (found.isEmpty() && window.damage().isPresent()) {
        done = true;
        return damaged(window.damage().get());
      }
      found = found.or(() -> framer.rest(ending));
      if (found.isEmpty()) {
        done = true;
        waiting = framer.isUnfinished();
      } else if (framer.offset() > offset || found.get().length() == 0) {
        offset = Math.max(offset, framer.offset());
        return Optional.of(toUtf8(found.get()));
      }
    }
    return Optional.empty();
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public boolean isWaiting() {
    return waiting;
  }

  @Override
  public void close() throws IOException {
    window.close();
  }

  /** The record that the damage cuts is in the deadletter, since it might pass for a whole one. */
  private Optional<Lines> damaged(DamagedInputException damage) {
    waiting = damage.isCut() && ending != Ending.FINISHED;
    // Lasting damage takes up an offset, so that it is not reported again if the input grows.
    long end = window.offset() + window.length() + (damage.isCut() ? 0 : 1);
    if (waiting || (end <= offset && !damage.isCut())) {
      return Optional.empty();
    }
    Layout layout = new BrokenLayout(FailureCode.UNREADABLE_INPUT, damage.getMessage());
    Lines rest = window.take(window.length(), layout);
    rest = rest.part(0, rest.length(), Math.max(offset, rest.offset()));
    offset = Math.max(offset, end);
    return Optional.of(rest);
  }

  private Lines toUtf8(Lines lines) throws IOException {
    if (lines.layout() instanceof BrokenLayout) {
      return lines;
    }
    boolean guessed = text.isGuessed();
    Lines converted = text.toUtf8(lines);
    if (text.isGuessed() && !guessed) {
      notes.accept(
          "It is not UTF-8, so it is read as Windows-1252. If that is wrong, set the source's 'encoding'.");
    }
    return converted;
  }
}
