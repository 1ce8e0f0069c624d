package dev.skipprflink.connector.parquet;

import dev.skipprflink.job.format.ParquetFormat;
import java.io.IOException;

/** Tells a file that will never be readable from storage that failed to give its bytes. */
final class Failures {
  /** The storage failed. It is unchecked, so as to pass through the library. */
  static final class Storage extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Storage(IOException cause) {
      super(cause);
    }
  }

  private Failures() {}

  static ParquetFormat.UnreadableException unreadable(String reason) {
    return new ParquetFormat.UnreadableException(reason, null);
  }

  /** The library reports damage with exceptions of any type, so all unknown ones count as that. */
  static IOException explain(Exception failure, String reasonIfDamaged) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Storage) {
        return (IOException) cause.getCause();
      } else if (cause instanceof ParquetFormat.UnreadableException explained) {
        return explained;
      }
    }
    return new ParquetFormat.UnreadableException(reasonIfDamaged, failure);
  }
}
