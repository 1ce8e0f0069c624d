package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.Lines;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * Turns records in a character set of one byte each into UTF-8. It works on whole records and keeps
 * their offsets, so what has been read never depends on a guess that later bytes could change.
 */
final class SingleByteText {
  /** Weighs all of the text, where that can be read a second time. */
  interface Evidence {
    Accents weigh() throws IOException;
  }

  static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private static final byte[][] WINDOWS_TABLE = table(WINDOWS_1252);

  private enum State {
    UTF8,
    UNKNOWN,
    GUESSED,
    DECLARED
  }

  private final byte[][] table;
  private final Evidence elsewhere;
  private State state;

  private SingleByteText(State state, byte[][] table, Evidence elsewhere) {
    this.state = state;
    this.table = table;
    this.elsewhere = elsewhere;
  }

  /** For text that is known to be UTF-8. */
  static SingleByteText none() {
    return new SingleByteText(State.UTF8, WINDOWS_TABLE, Accents::new);
  }

  /** As the {@code encoding} key says, or else by the first bytes that are not ASCII. */
  static SingleByteText of(ReadOptions options, Evidence elsewhere) {
    if (options.encoding().isEmpty()) {
      return new SingleByteText(State.UNKNOWN, WINDOWS_TABLE, elsewhere);
    }
    Charset charset = Charset.forName(options.encoding());
    return handles(charset)
        ? new SingleByteText(State.DECLARED, table(charset), elsewhere)
        : none();
  }

  static boolean handles(Charset charset) {
    String ascii = "\n\r\t \",;{}[]\\09AZaz";
    return charset.canEncode()
        && charset.newEncoder().maxBytesPerChar() == 1
        && Arrays.equals(ascii.getBytes(charset), ascii.getBytes(UTF_8));
  }

  boolean isGuessed() {
    return state == State.GUESSED;
  }

  Lines toUtf8(Lines lines) throws IOException {
    byte[] bytes = lines.bytes();
    if (state == State.UTF8 || Bytes.nextNonAscii(bytes, 0, lines.length()) == lines.length()) {
      return lines;
    }
    if (state == State.UNKNOWN) {
      Accents here = new Accents().add(bytes, 0, lines.length());
      if (here.areUtf8() || (here.areWindows() && elsewhere.weigh().areUtf8())) {
        state = State.UTF8;
      } else if (here.areWindows()) {
        state = State.GUESSED;
      }
    }
    return state == State.UTF8 || state == State.UNKNOWN ? lines : convert(lines);
  }

  private Lines convert(Lines lines) {
    byte[] bytes = lines.bytes();
    int length = lines.length();
    Payload payload = new Payload(lines.sourceUri(), "", lines.offsetKey(), lines.offset());
    LinesBuilder out =
        new LinesBuilder(payload, lines.offset(), lines.layout(), length + length / 8);
    for (int from = 0; from < length; ) {
      int to = Math.min(length, Bytes.nextLineEnd(bytes, from, length) + 1);
      out.mark(lines.offsetOf(from));
      // Files that were joined together hold lines of both kinds.
      boolean keep = state == State.GUESSED && Accents.isUtf8(bytes, from, to);
      while (from < to) {
        int odd = keep ? to : Bytes.nextNonAscii(bytes, from, to);
        out.add(bytes, from, odd);
        if (odd < to) {
          byte[] letter = table[bytes[odd] & 0x7F];
          out.add(letter, 0, letter.length);
        }
        from = Math.min(to, odd + 1);
      }
    }
    return out.build();
  }

  /** A byte that the character set lacks stays as it is, which makes its record a deadletter. */
  private static byte[][] table(Charset charset) {
    byte[][] table = new byte[0x80][];
    for (int i = 0; i < table.length; i++) {
      byte[] one = {(byte) (0x80 + i)};
      String letter = new String(one, charset);
      table[i] = letter.equals("\uFFFD") ? one : letter.getBytes(UTF_8);
    }
    return table;
  }
}
