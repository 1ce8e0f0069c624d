package dev.skipprflink.connector.http;

import dev.skipprflink.job.format.ReadOptions;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a message's headers say of its body; an absent header is empty. They are hints: the config's
 * keys outrank them, and so does the content where it leaves no doubt.
 */
record BodyHeaders(String contentType, String contentEncoding) {
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset\\s*=\\s*\"?([a-z0-9][\\w.:-]*)");
  private static final Map<String, String> EXTENSIONS =
      Map.of(
          "text/csv",
          "csv",
          "application/csv",
          "csv",
          "text/tab-separated-values",
          "tsv",
          "application/x-ndjson",
          "jsonl",
          "application/jsonl",
          "jsonl",
          "application/vnd.apache.parquet",
          "parquet");

  /** Detection tells these apart, and servers often name one of them while they send another. */
  private static final Set<String> DETECTED =
      Set.of("UTF-8", "UTF-16", "US-ASCII", "ISO-8859-1", "windows-1252");

  BodyHeaders {
    contentType = contentType.toLowerCase(Locale.ROOT);
    contentEncoding = contentEncoding.strip().toLowerCase(Locale.ROOT);
  }

  /** A file name with the extension for the content type, or else the given one. */
  String fileName(String otherwise) {
    String type = contentType.split(";", -1)[0].strip();
    String extension =
        type.endsWith("/json") || type.endsWith("+json") ? "json" : EXTENSIONS.get(type);
    return extension == null ? otherwise : "body." + extension;
  }

  ReadOptions applyTo(ReadOptions configured) {
    Matcher charset = CHARSET.matcher(contentType);
    if (!configured.encoding().isEmpty()
        || !charset.find()
        || !Charset.isSupported(charset.group(1))) {
      return configured;
    }
    String name = Charset.forName(charset.group(1)).name();
    return DETECTED.contains(name)
        ? configured
        : new ReadOptions(
            configured.format(),
            name,
            configured.delimiter(),
            configured.headerRow(),
            configured.nullValues(),
            configured.dateFormat(),
            configured.decimalSeparator(),
            configured.reshape());
  }
}
