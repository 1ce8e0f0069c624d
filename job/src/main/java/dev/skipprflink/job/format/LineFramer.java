package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import java.util.Optional;

/** Frames records that end with a line. */
abstract class LineFramer implements Framer {
  /** How much of an overlong record its deadletter keeps. */
  static final int KEPT_BYTES = 64 << 10;

  final Window window;
  private final Layout layout;

  /** The start of an overlong line whose end is still to be found, or null. */
  private Lines overlong;

  LineFramer(Window window, Layout layout) {
    this.window = window;
    this.layout = layout;
  }

  /** Like {@link #whole}, but with no thought for the size limit. */
  abstract Optional<Lines> wholeLines();

  /** Whether the last bytes of an input that may still grow are a record. */
  abstract boolean isComplete(Ending ending);

  /** The index after the next line ending in the window, or -1. */
  abstract int afterLine();

  @Override
  public final Optional<Lines> whole() {
    if (overlong == null) {
      Optional<Lines> lines = wholeLines();
      if (lines.isPresent() || window.length() <= Lines.MAX_LINE_BYTES + "\r".length()) {
        return lines;
      }
      int firstLine = afterLine() < 0 ? KEPT_BYTES : afterLine() - window.start() - 1;
      overlong = window.take(Math.min(firstLine, KEPT_BYTES), BrokenLayout.TOO_LARGE);
    }
    int end = afterLine();
    window.skip(end < 0 ? window.length() : end - window.start());
    return end < 0 ? Optional.empty() : takeOverlong();
  }

  @Override
  public final Optional<Lines> rest(Ending ending) {
    if (overlong != null) {
      return takeOverlong();
    }
    return window.length() > 0 && (ending == Ending.FINISHED || isComplete(ending))
        ? Optional.of(window.take(window.length(), layout))
        : Optional.empty();
  }

  @Override
  public final long offset() {
    return overlong == null ? window.offset() : overlong.offset();
  }

  @Override
  public final boolean isUnfinished() {
    return window.length() > 0;
  }

  /** The records before that index of the window's array, if there are any. */
  final Optional<Lines> takeUpTo(int index) {
    return index > window.start()
        ? Optional.of(window.take(index - window.start(), layout))
        : Optional.empty();
  }

  private Optional<Lines> takeOverlong() {
    Lines lines = overlong;
    overlong = null;
    return Optional.of(lines);
  }
}
