package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.job.schema.TableSchema;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;

/**
 * One row of the deadletter table.
 *
 * @param eventTime null if it is not known
 * @param recordBase64 the exact bytes if {@code record} could not keep them, or else null
 * @param recordLayout how the record is read, as JSON; null for a line of JSON
 */
public record Deadletter(
    String id,
    String namespace,
    String record,
    String error,
    String failureCode,
    Long eventTime,
    long processedTime,
    String sourceUri,
    String offsetKey,
    long offsetPos,
    String recordBase64,
    String recordLayout) {
  /** Its columns are this record's components, in order. */
  public static final TableSchema SCHEMA =
      new TableSchema(
          List.of(
              Column.of(1, "id", ColumnType.STRING),
              Column.of(2, "namespace", ColumnType.STRING),
              Column.of(3, "record", ColumnType.STRING),
              Column.of(4, "error", ColumnType.STRING),
              Column.of(5, "failure_code", ColumnType.STRING),
              Column.of(6, "event_time", ColumnType.LONG),
              Column.of(7, "processed_time", ColumnType.LONG),
              Column.of(8, "source_uri", ColumnType.STRING),
              Column.of(9, "offset_key", ColumnType.STRING),
              Column.of(10, "offset_pos", ColumnType.LONG),
              Column.of(11, "record_base64", ColumnType.STRING),
              Column.of(12, "record_layout", ColumnType.STRING)),
          12);

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  /** The rows of a batch of the deadletter table. */
  public static List<Deadletter> allOf(RowBatch batch) {
    Map<Integer, FieldVector> vectors = ArrowSchemas.byId(batch.vectors().getFieldVectors());
    List<Deadletter> all = new ArrayList<>();
    for (int next = 0; next < batch.rowCount(); next++) {
      int row = next;
      IntFunction<Object> cell =
          id -> vectors.containsKey(id) ? vectors.get(id).getObject(row) : null;
      IntFunction<String> text = id -> Objects.toString(cell.apply(id), null);
      all.add(
          new Deadletter(
              text.apply(1),
              text.apply(2),
              text.apply(3),
              text.apply(4),
              text.apply(5),
              (Long) cell.apply(6),
              (Long) cell.apply(7),
              text.apply(8),
              text.apply(9),
              (Long) cell.apply(10),
              text.apply(11),
              text.apply(12)));
    }
    return all;
  }

  /** Of a row that had landed in the log. {@code sink} names the table that would not take it. */
  public static Deadletter ofRefused(
      String table, String sink, long number, String row, String reason, long nowMillis) {
    return new Deadletter(
        Hashes.hex("refused\0" + table + '\0' + number, Deadletters.ID_BYTES),
        table,
        row,
        reason,
        FailureCode.REFUSED_BY_SINK.name(),
        null,
        nowMillis,
        sink,
        table,
        number,
        null,
        null);
  }

  static String describe(Layout layout) {
    try {
      return layout.equals(JsonLayout.LINES) ? null : JSON.writeValueAsString(layout);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Not if only part of the record was kept, or what the transforms made of it, nor if it could
   * overwrite a newer row of its key.
   */
  public boolean isReplayable() {
    return !failureCode.equals(FailureCode.RECORD_TOO_LARGE.name())
        && !failureCode.equals(FailureCode.REFUSED_BY_SINK.name())
        && !isOfAKeyedTable();
  }

  public boolean isOfAKeyedTable() {
    return lines().layout() instanceof RoutedLayout table && table.effect() != Effect.Kind.APPEND;
  }

  /** The record as the source gave it. */
  public Lines lines() {
    byte[] bytes =
        recordBase64 == null ? record.getBytes(UTF_8) : Base64.getDecoder().decode(recordBase64);
    try {
      Layout layout =
          recordLayout == null ? JsonLayout.LINES : JSON.readValue(recordLayout, Layout.class);
      return new Lines(sourceUri, offsetKey, offsetPos, bytes, bytes.length, layout);
    } catch (JsonProcessingException e) {
      throw new SkipprException(
          "Cannot understand deadletter "
              + id
              + ". A newer release may have written it: upgrade skipprd.",
          e);
    }
  }

  /** The values, in the order of the columns. */
  public List<Object> cells() {
    return Arrays.asList(
        id,
        namespace,
        record,
        error,
        failureCode,
        eventTime,
        processedTime,
        sourceUri,
        offsetKey,
        offsetPos,
        recordBase64,
        recordLayout);
  }
}
