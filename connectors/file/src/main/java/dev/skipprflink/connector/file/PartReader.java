package dev.skipprflink.connector.file;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.format.Ending;
import dev.skipprflink.job.format.Format;
import dev.skipprflink.job.format.Input;
import dev.skipprflink.job.format.ParquetFormat;
import dev.skipprflink.job.format.ParquetRows;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.PayloadReader;
import dev.skipprflink.job.format.Ranges;
import dev.skipprflink.job.format.ResumableReader;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a part as chunks. If its file goes away it stops, and says how far it got. */
final class PartReader implements AutoCloseable {
  private final FilePart part;
  private final Folder folder;
  private final FileOpener opener;
  private final boolean stream;

  private volatile FileOpener.Opened file;
  private PayloadReader records;
  private FileBytes.Range streamBytes;

  /** The next records, read ahead so that the last of a stream can say that they are. */
  private Optional<Lines> ahead;

  private FileNote note;
  private long reached;
  private boolean ended;

  PartReader(FilePart part, Folder folder, FileOpener opener) {
    this.part = part;
    this.folder = folder;
    this.opener = opener;
    this.stream = part.note().kind() == FileNote.Kind.STREAM;
    this.note = part.note();
    this.reached = part.span().from();
  }

  Optional<Chunk> next() {
    try {
      return ended ? Optional.empty() : read();
    } catch (EOFException e) {
      folder.reportGone(part.file());
    } catch (AccessDeniedException e) {
      folder.reportUnreadable(part.file(), e);
    } catch (IOException e) {
      throw IoFailures.cannot("read " + part.file(), e);
    }
    ended = true;
    return Optional.empty();
  }

  /** After the last chunk: what the planner must be told, if anything. */
  Optional<Outcome> outcome() {
    return Optional.of(new Outcome(part.key(), part.span(), reached, note))
        .filter(any -> stream || reached < part.span().to());
  }

  /** Makes a read on another thread fail at once. */
  void abort() {
    if (file != null) {
      JobFailures.cleanUp(file.channel()::close);
    }
  }

  @Override
  public void close() {
    if (records != null) {
      JobFailures.cleanUp(records::close);
    }
    abort();
  }

  private Optional<Chunk> read() throws IOException {
    Payload payload = new Payload(part.uri(), note.fingerprint().name(), part.key(), 0);
    if (part.format() instanceof Format.Refused refused) {
      ended = true;
      return Optional.of(
          chunk(ParquetRows.deadletter(payload, 0, refused.reason()), part.span().to()));
    }
    if (records == null) {
      file = opener.open(part).orElseThrow(EOFException::new);
      records = open(payload, file.channel());
      ahead = records.next();
    }
    // With no records it still covers its span, or says how the stream ended.
    Lines lines =
        ahead.orElseGet(
            () -> new Lines(part.uri(), part.key(), reached, new byte[0], 0, JsonLayout.LINES));
    long to = records.offset();
    long extent = stream ? streamBytes.position() : 0;
    ahead = ahead.isEmpty() ? ahead : records.next();
    ended = ahead.isEmpty();
    if (!ended || reached > part.span().from()) {
      checkUnchanged();
    }
    return Optional.of(
        stream ? streamChunk(lines, to, extent) : chunk(lines, ended ? part.span().to() : to));
  }

  private PayloadReader open(Payload payload, FileChannel channel) throws IOException {
    long size = note.fingerprint().size();
    Consumer<String> notes = folder.notices().about(part.file().toString());
    if (stream) {
      streamBytes = new FileBytes.Range(channel, 0, size);
      return Input.of(streamBytes, size, payload, folder.options())
          .read(reached, part.ending(), notes);
    } else if (note.kind() == FileNote.Kind.PARQUET) {
      return new ParquetRows(ParquetFormat.load().open(channel), part.span(), payload);
    }
    Payload rest = new Payload(payload.uri(), payload.name(), payload.key(), part.scanFrom());
    return new Ranges(
            (from, to) -> new FileBytes.Range(channel, from, to),
            size,
            part.format(),
            folder.options())
        .read(rest, reached, part.span().to(), Ending.FINISHED, notes);
  }

  /** A file that is written again in place must not give new records under the old key. */
  private void checkUnchanged() throws IOException {
    long modifiedMillis = file.path().toFile().lastModified();
    if (modifiedMillis != note.fingerprint().modifiedMicros() / 1000
        && !note.fingerprint().isPrefixOf(file.channel())) {
      throw new EOFException();
    }
  }

  private Chunk chunk(Lines lines, long to) {
    Span span = new Span(reached, to);
    reached = to;
    long bytes = note.kind() == FileNote.Kind.PARQUET ? note.bytesOfRows(span) : span.length();
    return new Chunk(lines, new Position(List.of(span), note.toMap()), bytes);
  }

  private Chunk streamChunk(Lines lines, long to, long bytesRead) {
    FileNote.State state = FileNote.State.BEGUN;
    if (ended && ((ResumableReader) records).isWaiting()) {
      state = part.ending() == Ending.GROWING ? FileNote.State.UNENDED : FileNote.State.WAITING;
      if (state == FileNote.State.WAITING) {
        folder.reportWaiting(part.file(), false);
      }
    } else if (ended) {
      state = FileNote.State.DONE;
    }
    long before = note.extent();
    long extent = ended ? note.fingerprint().size() : Math.max(before, bytesRead);
    note = new FileNote(note.fingerprint(), note.kind(), extent, state);
    Position position = Position.of(reached, to, note.toMap());
    reached = to;
    return new Chunk(lines, position, extent - before);
  }
}
