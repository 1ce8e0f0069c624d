package dev.skipprflink.connector.file;

import dev.skipprflink.job.format.Ending;
import dev.skipprflink.job.format.Format;
import dev.skipprflink.job.format.Input;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;

/** Finds out what a file is, and what is unread of it. */
final class Examiner {
  /** A byte of CSV takes longer to read than one of JSON, and one of Parquet longer still. */
  private static final int CSV_COST = 2;

  private static final int PARQUET_COST = 16;

  /** The plan of a file that is skipped. */
  static final FilePlan NOTHING = FilePlan.of(List.of(), false);

  private final Folder folder;
  private final KnownFiles known;

  Examiner(Folder folder, KnownFiles known) {
    this.folder = folder;
    this.known = known;
  }

  /** The plan reads from the channel, which must stay open for it. */
  FilePlan examine(ListedFile listed, FileChannel channel, String key, Ending ending)
      throws IOException {
    OpenFile file = new OpenFile(listed, channel, key, ending, folder.options());
    // What a file seemed to be binds it only once some of it has been read.
    Optional<FileNote> begun = known.note(key).filter(any -> known.end(key) > 0);
    FileNote.Kind kind = begun.map(FileNote::kind).orElse(null);
    if (kind == FileNote.Kind.LINES) {
      return new LinesPlan(
          file, known.position(key), begun.get().fingerprint().size(), folder.partBytes());
    }
    Optional<FileNote> resting =
        known
            .note(key)
            .filter(
                note -> note.fingerprint().size() >= listed.size() && isAtRest(key, note, ending));
    if (resting.isPresent()) {
      return FilePlan.of(List.of(), !resting.get().isCoveredBy(known.position(key)));
    }
    Payload payload = new Payload("", listed.name(), key, 0);
    try (Input input =
        Input.of(
            new FileBytes.Range(channel, 0, listed.size()),
            listed.size(),
            payload,
            folder.options())) {
      Format format = input.format();
      if (format instanceof Format.Refused refused) {
        folder.reportSkipped(listed.path(), refused.reason());
        return NOTHING;
      } else if (format instanceof Format.Empty) {
        folder.reportSkipped(listed.path(), "It is empty.");
        return NOTHING;
      } else if (!input.isPlain() || kind == FileNote.Kind.STREAM) {
        return stream(file, format);
      }
      return plain(file, format, kind);
    }
  }

  private boolean isAtRest(String key, FileNote note, Ending ending) {
    return note.isCoveredBy(known.position(key))
        || (note.state() == FileNote.State.WAITING && ending != Ending.FINISHED)
        || (note.state() == FileNote.State.UNENDED && ending == Ending.GROWING);
  }

  private FilePlan plain(OpenFile file, Format format, FileNote.Kind begun) throws IOException {
    Position position = known.position(file.key());
    if (format instanceof Format.Csv csv) {
      csv.notes().forEach(folder.notices().about(file.listed().path().toString()));
      return new CsvPlan(file, csv, position, Math.max(1, folder.partBytes() / CSV_COST));
    } else if (format instanceof Format.Parquet) {
      return ParquetPlans.plan(file, position, folder.partBytes() / PARQUET_COST);
    } else if (begun != null) {
      folder.reportSkipped(
          file.listed().path(), "It was begun in another format than it now seems to have.");
      return NOTHING;
    }
    return format instanceof Format.JsonLines
        ? new LinesPlan(file, position, 0, folder.partBytes())
        : stream(file, format);
  }

  private FilePlan stream(OpenFile file, Format format) throws IOException {
    long from = known.end(file.key());
    long extent = known.note(file.key()).map(FileNote::extent).orElse(0L);
    FileNote note = FileNote.of(file.fingerprint(file.size()), FileNote.Kind.STREAM, extent);
    return FilePlan.of(List.of(file.part(note, format, new Span(from, from), 0)), false);
  }
}
