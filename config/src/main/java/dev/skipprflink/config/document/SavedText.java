package dev.skipprflink.config.document;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A text file that is being edited. It keeps its encoding, byte order mark and line ends. */
public final class SavedText {
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

  private final String raw;
  private final Charset charset;
  private final String lineEnd;

  SavedText(String raw, Charset charset) {
    this(
        raw,
        charset,
        LINE_END.matcher(raw).results().findFirst().map(MatchResult::group).orElse("\n"));
  }

  private SavedText(String raw, Charset charset, String lineEnd) {
    this.raw = raw;
    this.lineEnd = lineEnd;
    this.charset = charset;
  }

  /** Refuses bytes that would not be written back as they were. */
  public static SavedText of(byte[] bytes) throws SyntaxException {
    SavedText decoded = TextFile.decode(bytes);
    if (!Arrays.equals(decoded.bytes(), bytes)) {
      throw new SyntaxException(0, "the file's encoding is not known; save it as UTF-8");
    }
    return decoded;
  }

  /** Without byte order marks, and with {@code \n} line ends. */
  public String text() {
    return raw.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
  }

  public byte[] bytes() {
    return raw.getBytes(charset);
  }

  boolean guessedEncoding() {
    return charset.equals(TextFile.FALLBACK);
  }

  /** Replaces a part of {@link #text}. New lines end as the file's first one does. */
  SavedText replace(int start, int end, String replacement) {
    String lines = replacement.replace("\n", lineEnd);
    return new SavedText(
        raw.substring(0, rawIndex(start)) + lines + raw.substring(rawIndex(end)), charset, lineEnd);
  }

  private int rawIndex(int index) {
    int at = 0;
    for (int seen = 0; at < raw.length() && (seen < index || raw.charAt(at) == '\uFEFF'); at++) {
      if (raw.charAt(at) != '\uFEFF' && !raw.startsWith("\r\n", at)) {
        seen++;
      }
    }
    return at;
  }
}
