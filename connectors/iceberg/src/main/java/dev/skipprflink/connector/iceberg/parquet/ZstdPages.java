package dev.skipprflink.connector.iceberg.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.util.Arrays;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;

/** Compresses pages with one zstd context. The library's codec makes a new one for each page. */
final class ZstdPages {
  private final ZstdCompressCtx context = new ZstdCompressCtx().setLevel(1);
  private final Scratch scratch;

  ZstdPages(Scratch scratch) {
    this.scratch = scratch;
  }

  BytesInput compress(BytesInput bytes) throws IOException {
    ByteSink page = scratch.page();
    page.reserve(bytes.size());
    bytes.writeAllTo(page);
    byte[] room = scratch.compressed().reserve(Zstd.compressBound(page.size()));
    int size = context.compressByteArray(room, 0, room.length, page.array(), 0, page.size());
    return BytesInput.from(Arrays.copyOf(room, size));
  }

  void release() {
    context.close();
  }
}
