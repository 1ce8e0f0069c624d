package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;

/**
 * Text in another character set, as UTF-8. What is malformed comes out as a byte that UTF-8 never
 * has, so that its record becomes a deadletter instead of a row with a changed value.
 */
final class Utf8Stream extends BlockStream {
  private static final int BLOCK = 16 << 10;
  private static final byte INVALID = (byte) 0xFF;

  private final InputStream in;
  private final CharsetDecoder decoder;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final ByteBuffer input = ByteBuffer.allocate(BLOCK).flip();
  private final CharBuffer text = CharBuffer.allocate(BLOCK);
  private final ByteBuffer output = ByteBuffer.allocate(3 * BLOCK + 1).flip();

  Utf8Stream(InputStream in, Charset charset) {
    super(in);
    this.in = in;
    this.decoder = charset.newDecoder();
  }

  @Override
  public int read(byte[] into, int at, int room) throws IOException {
    while (!output.hasRemaining()) {
      if (!convert() && !readMore()) {
        if (input.hasRemaining()) {
          throw DamagedInputException.cut(decoder.charset().name() + " text");
        }
        return -1;
      }
    }
    int count = Math.min(room, output.remaining());
    output.get(into, at, count);
    return count;
  }

  private boolean convert() {
    CoderResult decoded = decoder.decode(input, text.clear(), false);
    CoderResult encoded = encoder.reset().encode(text.flip(), output.clear(), true);
    if (decoded.isError()) {
      // After half a surrogate pair, Java counts the next character too. It may end the line.
      boolean utf16 = decoder.charset().name().startsWith("UTF-16");
      input.position(input.position() + (utf16 ? 2 : decoded.length()));
    }
    if (decoded.isError() || encoded.isError()) {
      output.put(INVALID);
    }
    return output.flip().hasRemaining();
  }

  private boolean readMore() throws IOException {
    input.compact().flip();
    int count = in.read(input.array(), input.limit(), input.capacity() - input.limit());
    input.limit(input.limit() + Math.max(0, count));
    return count >= 0;
  }
}
