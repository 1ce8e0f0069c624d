package dev.skipprflink.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells JSON Lines from files that must be left unread, and their positions untouched. */
final class FileKinds {
  private static final int SNIFF_BYTES = 4096;
  private static final Pattern NAMED_LINES = Pattern.compile("(?is).*\\.(jsonl|ndjson)");
  private static final Pattern NAMED_JSON = Pattern.compile("(?is).*\\.json");
  private static final Pattern NAMED_OTHER = Pattern.compile("(?is).*\\.(csv|tsv|parquet|gz|zst)");
  private static final Pattern OBJECT = Pattern.compile("\uFEFF?\\s*+\\{");
  private static final Pattern DOCUMENT = Pattern.compile("\uFEFF?\\s*+(\\[|\\{[ \\t\\r]*+\\n)");
  private static final Pattern OPEN_ARRAY =
      Pattern.compile("\uFEFF?\\s*+\\[(\\s*+\\{.*,)?[ \\t\\r]*+\\n");
  private static final Pattern WHOLE_OBJECT_LINE = Pattern.compile("(?m)^\\{.*\\}\\r?$");

  private FileKinds() {}

  /** Why the file is not read, if it is not. {@code declared}: the config says that it is JSON. */
  static Optional<String> objection(ListedFile file, FileChannel channel, boolean declared)
      throws IOException {
    byte[] head = FileBytes.read(channel, 0, Math.min(file.size(), SNIFF_BYTES));
    String text = new String(head, UTF_8);
    Matcher other = NAMED_OTHER.matcher(file.name());
    if (other.matches() && !(declared && OBJECT.matcher(text).lookingAt())) {
      return Optional.of("." + other.group(1) + " files are not supported yet");
    }
    // A stray NUL in a damaged line is that line's fault alone.
    if (text.contains("\0") && !WHOLE_OBJECT_LINE.matcher(text).find()) {
      return Optional.of("it is not UTF-8 text");
    }
    if (OPEN_ARRAY.matcher(text).lookingAt()
        || (DOCUMENT.matcher(text).lookingAt() && !WHOLE_OBJECT_LINE.matcher(text).find())) {
      return Optional.of("JSON that is not one object per line is not supported yet");
    }
    boolean json =
        declared
            || NAMED_LINES.matcher(file.name()).matches()
            || NAMED_JSON.matcher(file.name()).matches()
            || OBJECT.matcher(text).lookingAt();
    return json ? Optional.empty() : Optional.of("it is not JSON Lines");
  }
}
