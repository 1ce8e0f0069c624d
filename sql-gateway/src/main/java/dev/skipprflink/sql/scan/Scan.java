package dev.skipprflink.sql.scan;

import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.table.Folds;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * What a query needs of one table.
 *
 * @param filter made by {@link Filters}. It only skips files, row groups and slices, so rows that
 *     fail it are still returned.
 * @param limit any this many rows are enough
 */
public record Scan(List<FieldPath> fields, Expression filter, long limit) {
  public Scan {
    fields = List.copyOf(fields);
  }

  public static Scan everything(TableSchema schema) {
    return new Scan(FieldPath.all(schema), Expressions.alwaysTrue(), Long.MAX_VALUE);
  }

  /**
   * The splits to read, oldest first. {@code schema} is the one that the fields are part of. The
   * filter plays no part in a fold, so skipping a slice cannot uncover an old row.
   */
  public List<Split> plan(PinnedTable table, TableSchema schema) {
    List<Split> all = new ArrayList<>();
    table
        .lake()
        .filter(lake -> !table.tail().truncates())
        .ifPresent(
            lake ->
                all.addAll(
                    new LakePlanner(lake, schema, this, new ReplacedRows(lake, table)).plan()));
    List<Folds.Share> shares = table.shares();
    List<Integer> slices =
        new SliceFilter(filter, schema.columns()).matching(table.log(), table.tail().slices());
    if (shares.isEmpty()) {
      all.addAll(logSplits(table, slices, null));
    }
    shares.forEach(share -> all.addAll(logSplits(table, slices, share)));
    int needed = 0;
    for (long rows = 0; needed < all.size() && rows < limit; needed++) {
      rows += all.get(needed).leastRows();
    }
    return List.copyOf(all.subList(0, needed));
  }

  private List<LogSplit> logSplits(PinnedTable table, List<Integer> numbers, Folds.Share share) {
    List<Slice> slices = table.tail().slices();
    return numbers.stream()
        .map(number -> new LogSplit(table.log(), slices.get(number), fields, share, number))
        .toList();
  }
}
