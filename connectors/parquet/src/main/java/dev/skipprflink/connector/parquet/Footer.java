package dev.skipprflink.connector.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skipprflink.job.log.Span;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.shaded.org.apache.parquet.VersionParser;
import org.apache.iceberg.shaded.org.apache.parquet.format.ColumnChunk;
import org.apache.iceberg.shaded.org.apache.parquet.format.ColumnMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.format.FileMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.format.RowGroup;
import org.apache.iceberg.shaded.org.apache.parquet.format.SchemaElement;
import org.apache.iceberg.shaded.org.apache.parquet.format.Util;
import org.apache.iceberg.shaded.org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;

/**
 * What a file says of itself.
 *
 * @param groups the row groups that have rows
 * @param writer the program that wrote it, whose known faults the library works around, or null
 * @param start where the footer starts, and so where the pages end
 */
record Footer(
    MessageType schema, List<Footer.Group> groups, VersionParser.ParsedVersion writer, long start) {
  record Group(Span rows, List<ColumnMetaData> chunks) {}

  private static final String MAGIC = "PAR1";
  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final String ENCRYPTED = "it is encrypted";
  private static final int TAIL_BYTES = 8;

  static Footer read(SeekableByteChannel channel) throws IOException {
    long end = size(channel) - TAIL_BYTES;
    byte[] tail =
        end < MAGIC.length()
            ? new byte[TAIL_BYTES]
            : new ChannelRange(channel, end, end + TAIL_BYTES).readAllBytes();
    String magic = new String(tail, Integer.BYTES, MAGIC.length(), US_ASCII);
    if (!magic.equals(MAGIC)) {
      throw Failures.unreadable(
          magic.equals(ENCRYPTED_MAGIC)
              ? ENCRYPTED
              : "its footer is missing, so it may have been cut short");
    }
    long start = end - ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    FileMetaData stored =
        Util.readFileMetaData(new BufferedInputStream(new ChannelRange(channel, start, end)));
    if (stored.isSetEncryption_algorithm()) {
      throw Failures.unreadable(ENCRYPTED);
    }
    return new Footer(schema(stored.getSchema()), groups(stored), writer(stored), start);
  }

  private static long size(SeekableByteChannel channel) {
    try {
      return channel.size();
    } catch (IOException e) {
      throw new Failures.Storage(e);
    }
  }

  /** The library is shown no row group, since it finds their columns by names, which may repeat. */
  private static MessageType schema(List<SchemaElement> elements) throws IOException {
    for (SchemaElement element : elements) {
      boolean newerThanTheLibrary =
          element.isSetLogicalType() && element.getLogicalType().getSetField() == null;
      if (newerThanTheLibrary) {
        element.unsetLogicalType();
      }
    }
    return new ParquetMetadataConverter()
        .fromParquetMetadata(new FileMetaData(1, elements, 0, List.of()))
        .getFileMetaData()
        .getSchema();
  }

  private static List<Group> groups(FileMetaData stored) throws IOException {
    List<Group> groups = new ArrayList<>();
    long rows = 0;
    for (RowGroup group : stored.getRow_groups()) {
      if (group.getNum_rows() != 0) {
        groups.add(
            new Group(new Span(rows, Math.addExact(rows, group.getNum_rows())), chunks(group)));
        rows += group.getNum_rows();
      }
    }
    return groups;
  }

  private static List<ColumnMetaData> chunks(RowGroup group) throws IOException {
    List<ColumnMetaData> chunks = new ArrayList<>();
    for (ColumnChunk chunk : group.getColumns()) {
      if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
        throw Failures.unreadable("it only describes other files, and holds no rows itself");
      }
      ColumnMetaData column = chunk.getMeta_data();
      Codecs.requireSupported(column.getCodec());
      column.unsetStatistics();
      chunks.add(column);
    }
    return chunks;
  }

  private static VersionParser.ParsedVersion writer(FileMetaData stored) {
    try {
      return stored.isSetCreated_by() ? VersionParser.parse(stored.getCreated_by()) : null;
    } catch (VersionParser.VersionParseException | RuntimeException otherWording) {
      return new VersionParser.ParsedVersion("unknown", null, null);
    }
  }
}
