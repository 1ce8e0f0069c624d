package dev.skipprflink.connector.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.shaded.io.airlift.compress.MalformedInputException;
import org.apache.iceberg.shaded.io.airlift.compress.lz4.Lz4Decompressor;
import org.apache.iceberg.shaded.io.airlift.compress.snappy.SnappyDecompressor;
import org.apache.iceberg.shaded.org.apache.parquet.format.CompressionCodec;

/** Decompresses pages. The library's own way needs Hadoop, and cannot read both kinds of LZ4. */
final class Codecs {
  private Codecs() {}

  static void requireSupported(CompressionCodec codec) throws IOException {
    if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
      throw Failures.unreadable(
          "it is compressed with "
              + codec.name().toLowerCase(Locale.ROOT)
              + ", which is not supported yet; write it with snappy, gzip, zstd or lz4");
    }
  }

  /**
   * Decompresses the bytes of the page from {@code from} on, which must give exactly {@code size}.
   */
  static ByteBuffer decompress(CompressionCodec codec, byte[] page, int from, int size)
      throws IOException {
    int length = page.length - from;
    if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
      return ByteBuffer.wrap(page, from, size).slice();
    }
    byte[] out = new byte[size];
    long written =
        switch (codec) {
          case SNAPPY -> new SnappyDecompressor().decompress(page, from, length, out, 0, size);
          case GZIP -> gzip(page, from, out);
          case ZSTD -> Zstd.decompressByteArray(out, 0, size, page, from, length);
          case LZ4 -> hadoopLz4(page, from, out) ? size : lz4(page, from, length, out, 0);
          case LZ4_RAW -> lz4(page, from, length, out, 0);
          case UNCOMPRESSED, BROTLI, LZO -> throw new IllegalArgumentException(codec.name());
        };
    if (written != size) {
      throw new IOException("a page of " + written + " bytes, not " + size);
    }
    return ByteBuffer.wrap(out);
  }

  private static int gzip(byte[] page, int from, byte[] out) throws IOException {
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(page, from, page.length - from), 8192)) {
      int written = in.readNBytes(out, 0, out.length);
      // Reading on to the end is what verifies the checksum.
      return in.read() < 0 ? written : -1;
    }
  }

  /**
   * Hadoop puts sizes before its blocks. Other writers used the same codec name for one bare block.
   */
  private static boolean hadoopLz4(byte[] page, int from, byte[] out) {
    ByteBuffer in = ByteBuffer.wrap(page).position(from);
    int written = 0;
    try {
      while (in.hasRemaining()) {
        int end = written + in.getInt();
        while (written < end) {
          int length = in.getInt();
          int start = in.position();
          in.position(start + length);
          written += lz4(page, start, length, out, written);
        }
      }
      return written == out.length;
    } catch (MalformedInputException
        | IllegalArgumentException
        | BufferUnderflowException notFramed) {
      return false;
    }
  }

  private static int lz4(byte[] page, int from, int length, byte[] out, int at) {
    return new Lz4Decompressor().decompress(page, from, length, out, at, out.length - at);
  }
}
