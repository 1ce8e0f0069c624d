package dev.skipprflink.job.log.store;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.io.Resource;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;

/** Says where one pipeline's log is. It travels in job graphs, and opens nothing by itself. */
public interface LogLocation extends Resource, Serializable {
  EntryStore entries();

  BlobStore blobs();

  /** The place, as a user would look for it. */
  String describe();

  /** Words a failure to "read", "write" or "clean up" this log. */
  default SkipprException cannot(String verb, IOException cause) {
    return IoFailures.cannot(verb + " the log in " + describe(), cause);
  }

  /** The file that a run on this machine locks. */
  default Path lockFile() {
    return localPath()
        .map(folder -> folder.resolve("writer.lock"))
        .orElseGet(() -> WriterLock.temporaryFile(describe()));
  }

  /**
   * Refuses the place if the pipeline's log, or a part of it, is known to be somewhere else.
   *
   * @param empty whether there are no entries here
   */
  default void checkHome(boolean empty) throws IOException {}

  /** Leaves word of an existing log for a later {@link #checkHome}, as far as it can. */
  default void noteHome() {}

  /** Where the schema is to be published, if anywhere. */
  default Optional<BlobStore> schemaFolder() {
    return Optional.empty();
  }
}
