package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.csv.CsvLayout;
import java.io.Serializable;
import java.util.List;

/** What an input holds, once it is unpacked. */
public sealed interface Format extends Serializable {
  /** One JSON value on each line. */
  record JsonLines() implements Format {}

  /** JSON in any other layout. */
  record JsonDocuments() implements Format {}

  /** The rows start {@code dataStart} bytes in. The notes are warnings. */
  record Csv(CsvLayout layout, int dataStart, List<String> notes) implements Format {}

  record Parquet() implements Format {}

  /** Nothing but blanks. */
  record Empty() implements Format {}

  /** Too little has been written to tell. */
  record Unfinished() implements Format {}

  /** The reason is a sentence that does not name the input. */
  record Refused(String reason) implements Format {}
}
