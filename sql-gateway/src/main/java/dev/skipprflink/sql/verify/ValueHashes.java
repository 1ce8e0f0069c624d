package dev.skipprflink.sql.verify;

import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.bloomfilter.XxHash;

/**
 * Hashes Flink's internal values to 64 bits. Null is zero and adds nothing to a record, and a
 * number is hashed by its value. So a column that is added or widened changes no hash. Both zeros
 * are one value, since a sink may drop the sign.
 */
final class ValueHashes {
  private static final XxHash BYTES = new XxHash();
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private ValueHashes() {}

  static ToLongFunction<Object> of(Column column) {
    ToLongFunction<Object> present = present(column);
    // Setting a bit keeps every value apart from null.
    return value -> value == null ? 0 : mix(present.applyAsLong(value)) | 1;
  }

  /** What a field with this hash adds to that of its record or row. */
  static long inRecord(Column field, long hash) {
    return hash == 0 ? 0 : mix(hash + ODD * field.id());
  }

  /** One for each field of a row that has these columns. */
  static List<RowData.FieldGetter> getters(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> RowData.createFieldGetter(FlinkTypes.of(columns.get(i)).getLogicalType(), i))
        .toList();
  }

  private static ToLongFunction<Object> present(Column column) {
    return switch (column.kind()) {
      case BOOLEAN -> value -> (Boolean) value ? 1 : 0;
      case INT, LONG, DATE, TIME -> value -> ((Number) value).longValue();
      case FLOAT, DOUBLE -> value -> Double.doubleToLongBits(((Number) value).doubleValue() + 0.0);
      case DECIMAL -> value -> BYTES.hashBytes(((DecimalData) value).toUnscaledBytes());
      case STRING -> value -> BYTES.hashBytes(((StringData) value).toBytes());
      case BINARY -> value -> BYTES.hashBytes((byte[]) value);
      case TIMESTAMP, TIMESTAMPTZ ->
          value ->
              mix(((TimestampData) value).getMillisecond())
                  + ((TimestampData) value).getNanoOfMillisecond();
      case RECORD -> record(column.children());
      case ARRAY ->
          column.form() == Adopted.Form.MAP
              ? map(column.element().children())
              : array(column.element());
    };
  }

  private static ToLongFunction<Object> record(List<Column> fields) {
    List<RowData.FieldGetter> getters = getters(fields);
    List<ToLongFunction<Object>> hashes = fields.stream().map(ValueHashes::of).toList();
    return value -> {
      long sum = 0;
      for (int i = 0; i < fields.size(); i++) {
        sum +=
            inRecord(
                fields.get(i),
                hashes.get(i).applyAsLong(getters.get(i).getFieldOrNull((RowData) value)));
      }
      return sum;
    };
  }

  private static ToLongFunction<Object> array(Column element) {
    Function<ArrayData, LongStream> hashes = elements(element);
    return value -> hashes.apply((ArrayData) value).reduce(0, (before, next) -> mix(before) + next);
  }

  /** The order of its entries does not count. */
  private static ToLongFunction<Object> map(List<Column> entry) {
    Function<ArrayData, LongStream> ofKeys = elements(entry.get(0));
    Function<ArrayData, LongStream> ofValues = elements(entry.get(1));
    return value -> {
      long[] keys = ofKeys.apply(((MapData) value).keyArray()).toArray();
      long[] values = ofValues.apply(((MapData) value).valueArray()).toArray();
      return IntStream.range(0, keys.length).mapToLong(i -> mix(mix(keys[i]) + values[i])).sum();
    };
  }

  private static Function<ArrayData, LongStream> elements(Column element) {
    ArrayData.ElementGetter getter =
        ArrayData.createElementGetter(FlinkTypes.of(element).getLogicalType());
    ToLongFunction<Object> hash = of(element);
    return array ->
        IntStream.range(0, array.size())
            .mapToLong(i -> hash.applyAsLong(getter.getElementOrNull(array, i)));
  }

  /** One step of SplitMix64: no two numbers give the same, and each bit moves all. */
  private static long mix(long value) {
    long mixed = value + ODD;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
