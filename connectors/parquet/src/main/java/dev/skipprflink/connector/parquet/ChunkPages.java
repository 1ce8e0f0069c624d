package dev.skipprflink.connector.parquet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.column.Encoding;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPageV1;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPageV2;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DictionaryPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReader;
import org.apache.iceberg.shaded.org.apache.parquet.format.ColumnMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.format.CompressionCodec;
import org.apache.iceberg.shaded.org.apache.parquet.format.DataPageHeader;
import org.apache.iceberg.shaded.org.apache.parquet.format.DataPageHeaderV2;
import org.apache.iceberg.shaded.org.apache.parquet.format.DictionaryPageHeader;
import org.apache.iceberg.shaded.org.apache.parquet.format.PageHeader;
import org.apache.iceberg.shaded.org.apache.parquet.format.Util;

/**
 * The pages of one column in one row group. The library would hold the whole group; this, a page.
 */
final class ChunkPages implements PageReader {
  private static final int HEADER_BUFFER_BYTES = 512;

  /** A larger size in a page's header is believed only if the footer leaves room for it. */
  private static final int ALWAYS_PLAUSIBLE_BYTES = 16 << 20;

  private final ColumnMetaData chunk;
  private final InputStream in;
  private final DictionaryPage dictionary;
  private PageHeader pending;

  ChunkPages(SeekableByteChannel channel, ColumnMetaData chunk, long endOfPages)
      throws IOException {
    this.chunk = chunk;
    long dictionaryAt = chunk.getDictionary_page_offset();
    long dataAt = chunk.getData_page_offset();
    long start = dictionaryAt > 0 && dictionaryAt < dataAt ? dictionaryAt : dataAt;
    this.in =
        new BufferedInputStream(new ChannelRange(channel, start, endOfPages), HEADER_BUFFER_BYTES);
    PageHeader first = Util.readPageHeader(in);
    this.dictionary = first.isSetDictionary_page_header() ? dictionary(first) : null;
    this.pending = dictionary == null ? first : null;
  }

  @Override
  public DictionaryPage readDictionaryPage() {
    return dictionary;
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getNum_values();
  }

  @Override
  public DataPage readPage() {
    try {
      while (true) {
        PageHeader header = pending == null ? Util.readPageHeader(in) : pending;
        pending = null;
        byte[] body = body(header);
        if (header.isSetData_page_header() && header.getData_page_header().getNum_values() != 0) {
          return firstVersion(header, body);
        } else if (header.isSetData_page_header_v2()
            && header.getData_page_header_v2().getNum_values() != 0) {
          return secondVersion(header, body);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] body(PageHeader header) throws IOException {
    int size = header.getCompressed_page_size();
    if (Math.max(size, header.getUncompressed_page_size())
        > Math.max(
            ALWAYS_PLAUSIBLE_BYTES,
            Math.max(chunk.getTotal_compressed_size(), chunk.getTotal_uncompressed_size()))) {
      throw new IOException("a page larger than its column");
    }
    byte[] body = new byte[size];
    if (in.readNBytes(body, 0, size) < size) {
      throw new EOFException("a page that runs into the footer");
    }
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body);
      if ((int) checksum.getValue() != header.getCrc()) {
        throw new IOException("a page with the wrong checksum");
      }
    }
    return body;
  }

  private DictionaryPage dictionary(PageHeader header) throws IOException {
    DictionaryPageHeader page = header.getDictionary_page_header();
    if (page.getNum_values() > header.getUncompressed_page_size()) {
      throw new IOException("a dictionary with more values than bytes");
    }
    return new DictionaryPage(
        plain(header, body(header), 0, chunk.getCodec()),
        page.getNum_values(),
        encoding(page.getEncoding()));
  }

  private DataPage firstVersion(PageHeader header, byte[] body) throws IOException {
    DataPageHeader page = header.getData_page_header();
    return new DataPageV1(
        plain(header, body, 0, chunk.getCodec()),
        page.getNum_values(),
        header.getUncompressed_page_size(),
        null,
        encoding(page.getRepetition_level_encoding()),
        encoding(page.getDefinition_level_encoding()),
        encoding(page.getEncoding()));
  }

  private DataPage secondVersion(PageHeader header, byte[] body) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    int repetitions = page.getRepetition_levels_byte_length();
    int definitions = page.getDefinition_levels_byte_length();
    CompressionCodec codec =
        page.isIs_compressed() ? chunk.getCodec() : CompressionCodec.UNCOMPRESSED;
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(body, 0, repetitions),
        BytesInput.from(body, repetitions, definitions),
        encoding(page.getEncoding()),
        plain(header, body, repetitions + definitions, codec),
        null);
  }

  private static BytesInput plain(PageHeader header, byte[] body, int from, CompressionCodec codec)
      throws IOException {
    return BytesInput.from(
        Codecs.decompress(codec, body, from, header.getUncompressed_page_size() - from));
  }

  private static Encoding encoding(Enum<?> stored) {
    return Encoding.valueOf(stored.name());
  }
}
