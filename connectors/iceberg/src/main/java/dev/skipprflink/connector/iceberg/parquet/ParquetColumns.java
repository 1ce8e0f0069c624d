package dev.skipprflink.connector.iceberg.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.shaded.org.apache.parquet.ParquetReadOptions;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;

/**
 * Reads a few top-level columns of a Parquet file value by value, without building records. For one
 * thread.
 */
public final class ParquetColumns implements Closeable {
  private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

  private final ParquetFileReader reader;

  public ParquetColumns(FileIO io, ContentFile<?> file) throws IOException {
    this.reader = open(io, file);
  }

  static ParquetFileReader open(FileIO io, ContentFile<?> file) throws IOException {
    // A configuration with defaults would parse Hadoop's XML for each file.
    HadoopParquetConfiguration settings = new HadoopParquetConfiguration(new Configuration(false));
    return ParquetFileReader.open(
        new ParquetInput(io.newInputFile(file.location(), file.fileSizeInBytes())),
        ParquetReadOptions.builder(settings)
            .withCodecFactory(new PageCodecs(settings))
            .withUseHadoopVectoredIo(false)
            .build());
  }

  /** Nothing, unless the file has a single value with this id in each row. */
  public Optional<ColumnDescriptor> column(int fieldId) {
    MessageType schema = reader.getFileMetaData().getSchema();
    return schema.getFields().stream()
        .filter(field -> field.getId() != null && field.getId().intValue() == fieldId)
        .filter(field -> field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED))
        .findFirst()
        .map(field -> schema.getColumnDescription(new String[] {field.getName()}));
  }

  public int rowGroups() {
    return reader.getRowGroups().size();
  }

  public int rows(int rowGroup) {
    return Math.toIntExact(reader.getRowGroups().get(rowGroup).getRowCount());
  }

  public Statistics<?> statistics(int rowGroup, ColumnDescriptor column) {
    ColumnPath path = ColumnPath.get(column.getPath());
    return reader.getRowGroups().get(rowGroup).getColumns().stream()
        .filter(chunk -> chunk.getPath().equals(path))
        .findFirst()
        .orElseThrow()
        .getStatistics();
  }

  /** Fetches these columns of a row group that has rows. Each reader is at the first. */
  public List<ColumnReader> read(int rowGroup, List<ColumnDescriptor> columns) throws IOException {
    reader.setRequestedSchema(columns);
    PageReadStore pages = reader.readRowGroup(rowGroup);
    return columns.stream()
        .<ColumnReader>map(
            column -> new ColumnReaderImpl(column, pages.getPageReader(column), UNUSED, null))
        .toList();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
