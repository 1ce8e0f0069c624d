package dev.skipprflink.connector.iceberg.parquet;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.iceberg.shaded.org.apache.parquet.conf.ParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.CodecFactory;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * The library's codecs, except that a zstd page is expanded in one call, where the library sets up
 * a stream for each.
 */
final class PageCodecs implements CompressionCodecFactory {
  private final CodecFactory others;

  PageCodecs(ParquetConfiguration settings) {
    this.others = new CodecFactory(settings, 0);
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return codec == CompressionCodecName.ZSTD ? new WholePages() : others.getDecompressor(codec);
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return others.getCompressor(codec);
  }

  @Override
  public void release() {
    others.release();
  }

  private static final class WholePages implements BytesInputDecompressor {
    @Override
    public BytesInput decompress(BytesInput stored, int size) throws IOException {
      return BytesInput.from(expand(stored, size));
    }

    @Override
    public void decompress(ByteBuffer in, int storedSize, ByteBuffer out, int size)
        throws IOException {
      out.put(expand(BytesInput.from(in.slice().limit(storedSize)), size));
    }

    @Override
    public void release() {}

    private static byte[] expand(BytesInput stored, int size) throws IOException {
      byte[] packed = new byte[Math.toIntExact(stored.size())];
      stored.toInputStream().readNBytes(packed, 0, packed.length);
      byte[] page = new byte[size];
      if (Zstd.decompressByteArray(page, 0, size, packed, 0, packed.length) != size) {
        throw new IllegalStateException("a page is shorter than its header says");
      }
      return page;
    }
  }
}
