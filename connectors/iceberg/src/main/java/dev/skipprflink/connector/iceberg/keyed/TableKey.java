package dev.skipprflink.connector.iceberg.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.StoredJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.types.Types;

/**
 * A table's key, as its properties record it for whoever writes its files. It is not in the
 * schema's identifier fields, since those cannot be optional, nor be dropped or replaced as others
 * can.
 */
public final class TableKey {
  /** The least that a search for a key reads. Smaller ones would cost other readers more. */
  public static final int ROW_GROUP_ROWS = 1 << 17;

  private static final String PROPERTY = "skippr.key";

  private record Stored(List<Integer> fields) {}

  private TableKey() {}

  /** Empty if the table has no key, or has lost one of its columns. */
  public static List<Types.NestedField> of(Table table) {
    String text = table.properties().get(PROPERTY);
    if (text == null) {
      return List.of();
    }
    List<Types.NestedField> fields =
        StoredJson.read(text.getBytes(UTF_8), Stored.class, "the table's property " + PROPERTY)
            .fields()
            .stream()
            .map(table.schema().asStruct()::field)
            .toList();
    return fields.stream().anyMatch(Objects::isNull) ? List.of() : fields;
  }

  /** Also has every writer keep whole bounds for these columns, however many the table has. */
  public static void set(Transaction transaction, List<Types.NestedField> key) {
    Map<String, String> changes = new HashMap<>();
    Stored stored = new Stored(key.stream().map(Types.NestedField::fieldId).toList());
    changes.put(PROPERTY, new String(StoredJson.write(stored), UTF_8));
    key.forEach(
        field ->
            changes.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + field.name(), "full"));
    changes.entrySet().removeAll(transaction.table().properties().entrySet());
    if (!changes.isEmpty()) {
      UpdateProperties update = transaction.updateProperties();
      changes.forEach(update::set);
      update.commit();
    }
  }

  /** Refuses a table whose format has no position delete files. */
  public static void requireFormat(Table table, String description) {
    int format = TableUtil.formatVersion(table);
    if (format != 2) {
      throw new SkipprException(
          "Cannot keep one row for each key in "
              + description
              + (format < 2
                  ? ": its format, 1, cannot delete rows. Set its property 'format-version' to 2, or point"
                  : ": updates and deletes in tables of format "
                      + format
                      + " are not supported yet. Point")
              + " the sink at another namespace.");
    }
  }
}
