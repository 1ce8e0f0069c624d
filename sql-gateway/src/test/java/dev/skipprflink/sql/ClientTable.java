package dev.skipprflink.sql;

import dev.skipprflink.connector.iceberg.local.LocalCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** A table that no pipeline fills, written with Iceberg's own writers. */
record ClientTable(Table table) {
  static ClientTable create(Path warehouse, TableIdentifier name, Schema schema, int version) {
    return new ClientTable(
        new LocalCatalog(warehouse)
            .buildTable(name, schema)
            .withProperties(Map.of("format-version", String.valueOf(version)))
            .create());
  }

  /** A row may leave out its last values. */
  DataFile append(List<List<Object>> rows) throws IOException {
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(newFile(), table.spec(), null);
    try (writer) {
      rows.forEach(values -> writer.write(row(table.schema(), values)));
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    return writer.toDataFile();
  }

  void deleteAt(DataFile file, long position) throws IOException {
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newPositionDeleteWriter(newFile(), table.spec(), null);
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(file.location(), position));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  void deleteWhere(String column, Object value) throws IOException {
    Schema key = table.schema().select(column);
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {key.findField(column).fieldId()})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(newFile(), table.spec(), null);
    try (writer) {
      writer.write(row(key, List.of(value)));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  private static Record row(Schema schema, List<Object> values) {
    Record row = GenericRecord.create(schema);
    IntStream.range(0, values.size()).forEach(i -> row.set(i, values.get(i)));
    return row;
  }

  private EncryptedOutputFile newFile() {
    return OutputFileFactory.builderFor(table, 0, 0)
        .format(FileFormat.PARQUET)
        .build()
        .newOutputFile();
  }
}
