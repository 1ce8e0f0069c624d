package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.parquet.ParquetBatchWriter;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.JsonUtil;

/** Writes one part as one Parquet file. Its receipt is Iceberg's JSON for that file. */
final class IcebergPartWriter implements Destination.PartWriter {
  private final String action;
  private final PartitionSpec spec;
  private final ParquetBatchWriter writer;

  IcebergPartWriter(LakeTable target, TableSchema schema, String description) {
    Table table = target.table();
    ColumnLinks links = target.links(schema);
    if (!links.missing().isEmpty()) {
      throw new MarkerMovedException(description); // Writing on would drop those columns' values.
    }
    Map<Integer, Integer> columnByField = new HashMap<>();
    links.links().forEach(link -> columnByField.put(link.field(), link.column()));

    this.action = "write to " + description;
    this.spec =
        table.specs().values().stream()
            .filter(each -> each.fields().isEmpty())
            .findFirst()
            .orElseThrow(
                () ->
                    new SkipprException(
                        "Cannot " + action + ": partitioned tables are not supported yet."));
    OutputFile file =
        table
            .io()
            .newOutputFile(
                table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
    this.writer =
        IcebergFailures.attempt(
            action,
            () ->
                new ParquetBatchWriter(
                    file,
                    TypeUtil.select(table.schema(), leaves(table, columnByField)),
                    columnByField,
                    MetricsConfig.forTable(table)));
  }

  static DataFile dataFile(String receipt, Table table) {
    return (DataFile)
        JsonUtil.parse(receipt, json -> ContentFileParser.fromJson(json, table.specs()));
  }

  /** Columns that others added to the table stay out of our files, whatever their type. */
  private static Set<Integer> leaves(Table table, Map<Integer, Integer> columnByField) {
    return columnByField.keySet().stream()
        .filter(field -> table.schema().findType(field).isPrimitiveType())
        .collect(Collectors.toSet());
  }

  @Override
  public void write(RowBatch batch) {
    IcebergFailures.attempt(
        action,
        () -> {
          writer.write(batch.vectors());
          return null;
        });
  }

  @Override
  public String finish() {
    return IcebergFailures.attempt(
        action, () -> ContentFileParser.toJson(writer.finish(spec), spec));
  }

  @Override
  public void close() {
    IcebergFailures.attempt(
        action,
        () -> {
          writer.close();
          return null;
        });
  }
}
