package dev.skipprflink.job.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Inflates every member of a gzip archive (RFC 1952). The JDK's stream ends in silence at a later
 * member whose header is cut or damaged, which would lose rows.
 */
final class GzipStream extends BlockStream {
  private static final String WHAT = "gzip archive";
  private static final int HAS_HEADER_CRC = 2;
  private static final int HAS_EXTRA = 4;
  private static final int HAS_NAME = 8;
  private static final int HAS_COMMENT = 16;

  private final InputStream in;
  private final Inflater inflater = new Inflater(true);
  private final CRC32 crc = new CRC32();
  private final ByteBuffer input = ByteBuffer.allocate(32 << 10).flip();
  private boolean inMember;
  private DamagedInputException damage;

  GzipStream(InputStream in) {
    super(in);
    this.in = in;
  }

  @Override
  public int read(byte[] into, int at, int room) throws IOException {
    while (damage == null) {
      if (!inMember && !startMember()) {
        return -1;
      }
      int count = inflate(ByteBuffer.wrap(into, at, room)) - at;
      if (count > 0) {
        crc.update(into, at, count);
        return count;
      }
      if (inflater.finished()) {
        endMember();
      } else if (damage == null && !hasInput()) {
        throw DamagedInputException.cut(WHAT);
      }
    }
    throw damage;
  }

  /** Input that is left within a member gives more without waiting for the sender. */
  @Override
  public int available() {
    return inMember && !inflater.finished() && input.hasRemaining() ? 1 : 0;
  }

  @Override
  public void close() throws IOException {
    inflater.end();
    super.close();
  }

  /** Returns how far the output is filled, which counts also if the input is damaged. */
  private int inflate(ByteBuffer output) {
    try {
      inflater.setInput(input);
      inflater.inflate(output);
    } catch (DataFormatException e) {
      damage = DamagedInputException.damaged(WHAT, e.getMessage());
    }
    return output.position();
  }

  private boolean startMember() throws IOException {
    long first = 0;
    while (first == 0) { // Tapes and block devices pad an archive with zeros.
      if (!hasInput()) {
        return false;
      }
      first = number(1);
    }
    if (first != 0x1F || number(1) != 0x8B || number(1) != Deflater.DEFLATED) {
      throw DamagedInputException.damaged(WHAT, "a part of it has no header");
    }
    long flags = number(1);
    skipInput(6);
    skipInput((flags & HAS_EXTRA) == 0 ? 0 : number(2));
    for (int texts = Long.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; ) {
      texts -= number(1) == 0 ? 1 : 0;
    }
    skipInput((flags & HAS_HEADER_CRC) == 0 ? 0 : 2);
    inMember = true;
    return true;
  }

  private void endMember() throws IOException {
    if (number(4) != crc.getValue() || number(4) != (inflater.getBytesWritten() & 0xFFFFFFFFL)) {
      throw DamagedInputException.damaged(
          WHAT, "its checksum does not match: records before this place may be wrong");
    }
    inflater.reset();
    crc.reset();
    inMember = false;
  }

  private void skipInput(long count) throws IOException {
    for (long i = 0; i < count; i++) {
      number(1);
    }
  }

  private long number(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      if (!hasInput()) {
        throw DamagedInputException.cut(WHAT);
      }
      value |= (input.get() & 0xFFL) << (8 * i);
    }
    return value;
  }

  private boolean hasInput() throws IOException {
    if (!input.hasRemaining()) {
      input.limit(Math.max(0, in.read(input.array()))).position(0);
    }
    return input.hasRemaining();
  }
}
