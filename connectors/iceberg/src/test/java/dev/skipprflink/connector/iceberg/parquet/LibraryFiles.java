package dev.skipprflink.connector.iceberg.parquet;

import dev.skipprflink.connector.iceberg.local.LocalFileIO;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.io.LocalInputFile;

/** Iceberg's own Parquet reader and writer, which ours is held to. */
final class LibraryFiles {
  private LibraryFiles() {}

  /** The rows of every row group that the filter cannot rule out. */
  static List<Record> read(DataFile file, Schema schema, Expression filter) throws IOException {
    try (CloseableIterable<Record> rows =
        Parquet.read(new LocalFileIO().newInputFile(file.location()))
            .project(schema)
            .filter(filter)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .build()) {
      List<Record> all = new ArrayList<>();
      rows.forEach(all::add);
      return all;
    }
  }

  static List<ColumnChunkMetaData> chunks(DataFile file) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(new LocalInputFile(Path.of(file.location())))) {
      return reader.getRowGroups().stream().flatMap(group -> group.getColumns().stream()).toList();
    }
  }

  static Metrics metrics(Schema schema, List<Record> rows, MetricsConfig config)
      throws IOException {
    FileAppender<Record> appender =
        Parquet.write(new InMemoryOutputFile())
            .schema(schema)
            .metricsConfig(config)
            .set("write.parquet.compression-codec", "uncompressed")
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (appender) {
      appender.addAll(rows);
    }
    return appender.metrics();
  }
}
