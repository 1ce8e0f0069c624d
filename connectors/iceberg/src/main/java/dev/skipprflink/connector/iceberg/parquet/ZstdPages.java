package dev.skipprflink.connector.iceberg.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses pages with one zstd context. The library's codec makes a new one for each page. */
final class ZstdPages implements BytesInputCompressor {
  private final ZstdCompressCtx context = new ZstdCompressCtx().setLevel(1);
  private final Scratch scratch;

  ZstdPages(Scratch scratch) {
    this.scratch = scratch;
  }

  /** The result is valid until the next call. */
  @Override
  public BytesInput compress(BytesInput bytes) throws IOException {
    ByteSink page = scratch.page();
    page.reserve(bytes.size());
    bytes.writeAllTo(page);
    ByteSink compressed = scratch.compressed();
    byte[] room = compressed.reserve(Zstd.compressBound(page.size()));
    compressed.resize(
        context.compressByteArray(room, 0, room.length, page.array(), 0, page.size()));
    return compressed.bytes();
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {
    context.close();
  }
}
