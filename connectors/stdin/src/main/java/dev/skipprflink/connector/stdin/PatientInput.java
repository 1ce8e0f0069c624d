package dev.skipprflink.connector.stdin;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A pipe that waits a little before it admits to being empty. A pipe holds 64 KiB and runs dry
 * between any two writes, which would make small chunks; and a new column takes its type from one
 * chunk. Closing it leaves the pipe open.
 */
final class PatientInput extends InputStream {
  private static final long LOOK_EVERY_NANOS = 50_000;
  private static final long LOOK_AT_LEAST_EVERY_NANOS = 4_000_000;

  private final InputStream pipe;
  private final long patienceNanos;
  private long waitedNanos;

  /** {@code patience} is how long it waits in all, until {@link #renew}. */
  PatientInput(InputStream pipe, Duration patience) {
    this.pipe = pipe;
    this.patienceNanos = patience.toNanos();
  }

  void renew() {
    waitedNanos = 0;
  }

  @Override
  public int available() throws IOException {
    int ready = pipe.available();
    long pause = LOOK_EVERY_NANOS;
    while (ready == 0 && waitedNanos < patienceNanos) {
      long start = System.nanoTime();
      LockSupport.parkNanos(pause);
      waitedNanos += System.nanoTime() - start;
      pause = Math.min(2 * pause, LOOK_AT_LEAST_EVERY_NANOS);
      ready = pipe.available();
    }
    return ready;
  }

  @Override
  public int read() throws IOException {
    return pipe.read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return pipe.read(bytes, offset, length);
  }
}
