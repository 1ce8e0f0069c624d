package dev.skipprflink.sql.engine;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.Filters;
import dev.skipprflink.sql.scan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A table for Flink's planner, which narrows its scan. */
public final class UnionTableSource
    implements ScanTableSource,
        SupportsProjectionPushDown,
        SupportsFilterPushDown,
        SupportsLimitPushDown {
  private static final String PLACEHOLDER = "_no_columns";

  private final TableSchema schema;
  private final Function<Scan, ScanRuntimeProvider> runtime;
  private Scan scan;

  /** {@code runtime} is asked for every candidate plan, so it must leave the work for later. */
  public UnionTableSource(TableSchema schema, Function<Scan, ScanRuntimeProvider> runtime) {
    this.runtime = runtime;
    this.schema = schema;
    this.scan = Scan.everything(schema);
  }

  /** Flink cannot scan a table without columns, so one that is always null stands in. */
  public static TableSchema scannable(TableSchema schema) {
    int unusedId = schema.lastId() + 1;
    return schema.columns().isEmpty()
        ? new TableSchema(List.of(Column.of(unusedId, PLACEHOLDER, ColumnType.STRING)), unusedId)
        : schema;
  }

  @Override
  public boolean supportsNestedProjection() {
    return true;
  }

  @Override
  public void applyProjection(int[][] positions, DataType produced) {
    List<FieldPath> columns = FieldPath.all(schema);
    scan =
        new Scan(
            Stream.of(positions).map(path -> FieldPath.at(columns, path)).toList(),
            scan.filter(),
            scan.limit());
  }

  /** Flink keeps checking every condition, so a filter can never add a row. */
  @Override
  public Result applyFilters(List<ResolvedExpression> conditions) {
    Filters filters = new Filters(scan.fields());
    List<ResolvedExpression> used = new ArrayList<>();
    Expression all = scan.filter();
    for (ResolvedExpression condition : conditions) {
      Expression filter = filters.convert(condition);
      if (filter.op() != Expression.Operation.TRUE) {
        used.add(condition);
        all = Expressions.and(all, filter);
      }
    }
    scan = new Scan(scan.fields(), all, scan.limit());
    return Result.of(used, conditions.stream().map(TimeLiterals::keepFractions).toList());
  }

  @Override
  public void applyLimit(long limit) {
    scan = new Scan(scan.fields(), scan.filter(), limit);
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return runtime.apply(scan);
  }

  @Override
  public DynamicTableSource copy() {
    UnionTableSource copy = new UnionTableSource(schema, runtime);
    copy.scan = scan;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Iceberg and log";
  }
}
