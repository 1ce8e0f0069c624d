package dev.skipprflink.job.decode.build;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The rows being collected for one schema of one table, with the scanners that were made for it.
 */
public final class TableBuilder {
  private static final int MAX_SCANNERS = 16;

  private final Slot root;
  private final BatchBuilder batch;
  private final boolean hasDottedKey;
  private final Map<Object, Object> scanners = new HashMap<>();
  private Object lastKey;
  private Object lastScanner;

  public TableBuilder(String table, TableSchema schema, Consumer<RowBatch> out) {
    this.root = Slot.root(schema);
    this.hasDottedKey = schema.columns().stream().anyMatch(column -> column.source().contains("."));
    this.batch = new BatchBuilder(table, schema, out);
  }

  public Slot root() {
    return root;
  }

  /** Whether a top-level key has a dot in it. */
  public boolean hasDottedKey() {
    return hasDottedKey;
  }

  public BatchBuilder batch() {
    return batch;
  }

  /** The scanner for this key, made if need be. Asking with the same instance again is quick. */
  public <T> T scanner(Object key, Class<T> type, Function<TableBuilder, T> maker) {
    if (key != lastKey) {
      if (scanners.size() > MAX_SCANNERS) {
        scanners.clear();
      }
      lastScanner = scanners.computeIfAbsent(key, unused -> maker.apply(this));
      lastKey = key;
    }
    return type.cast(lastScanner);
  }
}
