package dev.skipprflink.job.format;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Decompresses every frame of a zstd archive. The library's own stream can end in silence at a
 * later frame that is cut, which would lose rows.
 */
final class ZstdStream extends BlockStream {
  private static final String WHAT = "zstd archive";

  /** A call that meets damage gives nothing, so each gets little input. */
  private static final int BUFFER_BYTES = 16 << 10;

  private final InputStream in;
  private final ZstdDecompressCtx context = new ZstdDecompressCtx();
  private final byte[] block = new byte[BUFFER_BYTES];
  private final ByteBuffer input = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
  private final ByteBuffer output = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
  private boolean betweenFrames = true;

  ZstdStream(InputStream in) {
    super(in);
    this.in = in;
  }

  @Override
  public int read(byte[] into, int at, int room) throws IOException {
    while (!output.hasRemaining()) {
      boolean holdsOutput = !betweenFrames && output.limit() == output.capacity();
      if (!input.hasRemaining() && !holdsOutput && !readMore()) {
        if (betweenFrames) {
          return -1;
        }
        throw DamagedInputException.cut(WHAT);
      }
      try {
        betweenFrames = context.decompressDirectByteBufferStream(output.clear(), input);
      } catch (ZstdException e) {
        throw DamagedInputException.damaged(WHAT, e.getMessage());
      } finally {
        output.flip();
      }
    }
    int count = Math.min(room, output.remaining());
    output.get(into, at, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    context.close();
    super.close();
  }

  private boolean readMore() throws IOException {
    int count = in.read(block);
    input.clear().put(block, 0, Math.max(0, count)).flip();
    return count >= 0;
  }
}
