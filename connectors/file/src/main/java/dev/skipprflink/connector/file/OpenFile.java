package dev.skipprflink.connector.file;

import dev.skipprflink.job.format.Ending;
import dev.skipprflink.job.format.Format;
import dev.skipprflink.job.format.Ranges;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.channels.FileChannel;

/** A listed file while it is planned. It stays the same file if it is renamed meanwhile. */
record OpenFile(
    ListedFile listed, FileChannel channel, String key, Ending ending, ReadOptions options) {
  long size() {
    return listed.size();
  }

  Ranges ranges(Format format) {
    return new Ranges(
        (from, to) -> new FileBytes.Range(channel, from, to), size(), format, options);
  }

  Fingerprint fingerprint(long size) throws IOException {
    return Fingerprint.of(listed, channel, size);
  }

  FilePart part(FileNote note, Format format, Span span, long scanFrom) {
    return new FilePart(
        listed.path().toUri().toString(), key, note, format, span, scanFrom, ending);
  }
}
