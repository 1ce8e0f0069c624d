package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.rules.FailureCode;
import java.util.Optional;

/** Keeps an input that cannot be read, as a deadletter for each megabyte. */
final class RefusedFramer implements Framer {
  private final Window window;
  private final Layout layout;
  private final long resume;

  RefusedFramer(Window window, String reason, long resume) {
    this.window = window;
    this.layout =
        new BrokenLayout(FailureCode.UNREADABLE_INPUT, "The input cannot be read. " + reason);
    this.resume = resume;
  }

  @Override
  public Optional<Lines> whole() {
    window.skipTo(resume);
    return window.length() < Window.CHUNK_BYTES
        ? Optional.empty()
        : Optional.of(window.take(Window.CHUNK_BYTES, layout));
  }

  @Override
  public Optional<Lines> rest(Ending ending) {
    return ending == Ending.FINISHED && isUnfinished()
        ? Optional.of(window.take(window.length(), layout))
        : Optional.empty();
  }

  @Override
  public long offset() {
    return window.offset();
  }

  @Override
  public boolean isUnfinished() {
    return window.length() > 0;
  }
}
