package dev.skipprflink.sql.scan;

import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * What a query needs of one table.
 *
 * @param filter made by {@link Filters}. It only skips files and row groups, so rows that fail it
 *     are still returned.
 * @param limit any this many rows are enough
 */
public record Scan(List<FieldPath> fields, Expression filter, long limit) {
  public Scan {
    fields = List.copyOf(fields);
  }

  public static Scan everything(TableSchema schema) {
    return new Scan(FieldPath.all(schema), Expressions.alwaysTrue(), Long.MAX_VALUE);
  }

  /** The splits to read, oldest first. {@code schema} is the one that the fields are part of. */
  public List<Split> plan(PinnedTable table, TableSchema schema) {
    List<Split> all = new ArrayList<>();
    table.lake().ifPresent(lake -> all.addAll(new LakePlanner(lake, schema, this).plan()));
    table.slices().forEach(slice -> all.add(new LogSplit(table.log(), slice, fields)));
    int needed = 0;
    for (long rows = 0; needed < all.size() && rows < limit; needed++) {
      rows += all.get(needed).leastRows();
    }
    return List.copyOf(all.subList(0, needed));
  }
}
