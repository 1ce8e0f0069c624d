package dev.skipprflink.job.connector;

import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.schema.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A destination's table and its marker, as they stood at one moment. */
public interface SinkSnapshot extends AutoCloseable {
  Optional<Marker> marker();

  /** How many rows the table has refused. */
  long refusedRows();

  /** Whether it may hold rows that this pipeline did not deliver. */
  boolean isShared();

  /** Gives each row as a JSON array of these columns' values, spelt as by {@code JsonValues}. */
  void forEach(List<Column> columns, Consumer<String> rows);

  @Override
  void close();
}
