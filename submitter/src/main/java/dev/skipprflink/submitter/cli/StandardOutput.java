package dev.skipprflink.submitter.cli;

import dev.skipprflink.job.io.IoFailures;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** Standard output that remembers why a write failed, which a {@code PrintStream} does not. */
final class StandardOutput extends OutputStream {
  private final OutputStream descriptor = new FileOutputStream(FileDescriptor.out);
  private volatile IOException failure;

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      descriptor.write(bytes, offset, length);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  /** Why output was lost. A reader that has seen enough, such as {@code head}, is no failure. */
  Optional<String> failure() {
    return Optional.ofNullable(failure)
        .map(IoFailures::reason)
        .filter(reason -> !reason.equals("Broken pipe"));
  }
}
