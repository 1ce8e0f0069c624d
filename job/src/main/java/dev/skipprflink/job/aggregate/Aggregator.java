package dev.skipprflink.job.aggregate;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.BatchValues;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.log.Totals;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;

/** Adds up rows for one aggregate, whichever tables they belong to. */
public final class Aggregator {
  private final Transform.Aggregate aggregate;
  private final Map<List<Object>, Total[]> byKey = new LinkedHashMap<>();
  private final Map<String, Reader> readers = new HashMap<>();
  private boolean overflowed;

  public Aggregator(Transform.Aggregate aggregate) {
    this.aggregate = aggregate;
  }

  /** Takes the rows of one schema. */
  public final class Reader {
    private final TableSchema schema;
    private final List<List<Column>> fields = new ArrayList<>();

    /** For each key field and each measure, its columns, as places in {@link #fields}. */
    private final int[][] keys;

    private final int[][] measures;

    private Reader(TableSchema schema) {
      this.schema = schema;
      this.keys = aggregate.keyFields().stream().map(this::placesOf).toArray(int[][]::new);
      this.measures =
          aggregate.measures().stream()
              .map(measure -> measure.column().equals("*") ? null : placesOf(measure.column()))
              .toArray(int[][]::new);
    }

    /** The columns that it needs, each as the steps that lead to it. */
    public List<List<Column>> fields() {
      return Collections.unmodifiableList(fields);
    }

    /** Adds a row, given as the values of {@link #fields} in the form of {@link BatchValues}. */
    public void add(IntFunction<Object> row) {
      Object[] key = new Object[keys.length];
      for (int i = 0; i < key.length; i++) {
        Object value = firstPresent(keys[i], row);
        key[i] = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
      }
      Total[] totals = totalsOf(Arrays.asList(key));
      for (int i = 0; i < totals.length; i++) {
        if (aggregate.measures().get(i).sum()) {
          totals[i].add(measures[i] == null ? null : firstPresent(measures[i], row));
        } else if (measures[i] == null || firstPresent(measures[i], row) != null) {
          totals[i].increment();
        }
      }
    }

    private int[] placesOf(String name) {
      int first = fields.size();
      fields.addAll(AggregateFields.find(name, schema.columns()));
      return IntStream.range(first, fields.size()).toArray();
    }
  }

  public Reader reader(TableSchema schema) {
    return new Reader(schema);
  }

  /** Adds a batch of a table that has this schema now. */
  public void add(RowBatch batch, TableSchema schema) {
    Reader reader =
        readers.compute(
            batch.table(),
            (table, last) ->
                last != null && last.schema.equals(schema) ? last : new Reader(schema));
    Map<Integer, FieldVector> vectors = ArrowSchemas.byId(batch.vectors().getFieldVectors());
    List<IntFunction<Object>> columns =
        reader.fields.stream().map(steps -> BatchValues.of(steps, vectors)).toList();
    for (int next = 0; next < batch.rowCount() && !overflowed; next++) {
      int row = next;
      reader.add(field -> columns.get(field).apply(row));
    }
  }

  /** What was added since the last call. */
  public Totals take() {
    List<Totals.Row> rows = new ArrayList<>();
    byKey.forEach(
        (key, totals) ->
            rows.add(
                new Totals.Row(
                    key.stream().map(Aggregator::text).toList(),
                    Stream.of(totals).map(Total::text).toList())));
    byKey.clear();
    // Keys of two types may have one text.
    return new Totals.Sum(new Totals(aggregate, rows, overflowed)).totals();
  }

  private Total[] totalsOf(List<Object> key) {
    overflowed |= byKey.size() > Totals.MAX_KEYS;
    if (overflowed) {
      byKey.clear();
    }
    return byKey.computeIfAbsent(
        key,
        unused ->
            aggregate.measures().stream()
                .map(measure -> measure.sum() ? new Total() : Total.count())
                .toArray(Total[]::new));
  }

  private static Object firstPresent(int[] places, IntFunction<Object> row) {
    for (int place : places) {
      Object value = row.apply(place);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  /** SQL, which builds totals again, reads a time of day in milliseconds. */
  private static String text(Object key) {
    if (key instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC).toString().replace("Z", "");
    }
    if (key instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time.truncatedTo(ChronoUnit.MILLIS));
    }
    return key instanceof BigDecimal number ? number.toPlainString() : Objects.toString(key, null);
  }
}
