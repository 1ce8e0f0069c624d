package dev.skipprflink.config.document;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A small text file, in whichever encoding an editor or shell saved it.
 *
 * @param text without byte order marks, and with {@code \n} line ends
 * @param guessedEncoding whether it was not valid UTF-8, and was read as Windows-1252
 */
public record TextFile(String text, boolean guessedEncoding) {
  public static final String GUESSED_ENCODING =
      "the file is not UTF-8, so it was read as Windows-1252";

  public static final int MAX_BYTES = 1 << 20;
  static final Charset FALLBACK = Charset.forName("windows-1252");

  public static TextFile read(Path file) throws SyntaxException {
    SavedText decoded = decode(bytesOf(file));
    return new TextFile(decoded.text(), decoded.guessedEncoding());
  }

  /** The text of bytes of any length. */
  public static String textOf(byte[] bytes) throws SyntaxException {
    return decodeAny(bytes).text();
  }

  static SavedText decode(byte[] bytes) throws SyntaxException {
    if (bytes.length > MAX_BYTES) {
      throw new SyntaxException(0, "the file is larger than the limit of 1 MiB");
    }
    return decodeAny(bytes);
  }

  private static SavedText decodeAny(byte[] bytes) throws SyntaxException {
    Charset charset = charsetOf(bytes);
    try {
      return checked(charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(), charset);
    } catch (CharacterCodingException e) {
      if (!charset.equals(UTF_8)) {
        throw new SyntaxException(0, "the file is not valid " + charset + "; save it as UTF-8");
      }
      return checked(new String(bytes, FALLBACK), FALLBACK);
    }
  }

  @Override
  public String toString() {
    return "TextFile[" + text.length() + " characters]";
  }

  /** Reads no more than it takes to see that the file is too large. */
  private static byte[] bytesOf(Path file) throws SyntaxException {
    if (Files.isDirectory(file)) {
      throw new SyntaxException(0, "this is a directory; name the file in it");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(MAX_BYTES + 1);
    } catch (AccessDeniedException e) {
      throw new SyntaxException(0, "the file cannot be read: permission denied");
    } catch (IOException e) {
      throw new SyntaxException(0, "the file cannot be read: " + e.getMessage());
    }
  }

  /** Without a byte order mark, UTF-16 shows as a zero byte beside the first character. */
  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int first = bytes[0] & 0xff;
    int second = bytes[1] & 0xff;
    if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
      return UTF_16LE;
    }
    return (first == 0xfe && second == 0xff) || (first == 0 && second != 0) ? UTF_16BE : UTF_8;
  }

  private static SavedText checked(String decoded, Charset charset) throws SyntaxException {
    SavedText saved = new SavedText(decoded, charset);
    String text = saved.text();
    int zero = text.indexOf('\0');
    if (zero >= 0) {
      throw new SyntaxException(
          (int) text.substring(0, zero + 1).lines().count(),
          "the file is not text, or mixes encodings as PowerShell's >> can; save it as UTF-8");
    }
    return saved;
  }
}
