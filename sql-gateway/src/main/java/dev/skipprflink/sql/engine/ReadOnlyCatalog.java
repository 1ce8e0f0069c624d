package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.scan.FlinkTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogModel;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;

/** Refuses every change. The superclass answers for what there is none of, such as views. */
public abstract class ReadOnlyCatalog extends GenericInMemoryCatalog {
  protected ReadOnlyCatalog(String name, String defaultDatabase) {
    super(name, defaultDatabase);
  }

  protected static CatalogBaseTable tableOf(TableSchema columns) {
    Schema schema = Schema.newBuilder().fromRowDataType(FlinkTypes.row(columns.columns())).build();
    return CatalogTable.newBuilder().schema(schema).build();
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path, long timestamp) {
    throw new SkipprException(
        "A query sees a table as it is now: FOR SYSTEM_TIME AS OF is not supported.");
  }

  @Override
  public CatalogTableStatistics getTableStatistics(ObjectPath path) {
    return CatalogTableStatistics.UNKNOWN;
  }

  @Override
  public CatalogColumnStatistics getTableColumnStatistics(ObjectPath path) {
    return CatalogColumnStatistics.UNKNOWN;
  }

  protected final SkipprException refusal() {
    return new SkipprException(
        "The catalog '"
            + getName()
            + "' is read-only. Change its tables with 'skipprd query', and create your own as TEMPORARY or in another catalog.");
  }

  @Override
  public final void createDatabase(String name, CatalogDatabase database, boolean ignoreIfExists) {
    throw refusal();
  }

  @Override
  public final void dropDatabase(String name, boolean ignoreIfNotExists, boolean cascade) {
    throw refusal();
  }

  @Override
  public final void alterDatabase(
      String name, CatalogDatabase database, boolean ignoreIfNotExists) {
    throw refusal();
  }

  @Override
  public final void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists) {
    throw refusal();
  }

  @Override
  public final void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfNotExists) {
    throw refusal();
  }

  @Override
  public final void renameTable(ObjectPath path, String name, boolean ignoreIfNotExists) {
    throw refusal();
  }

  @Override
  public final void dropTable(ObjectPath path, boolean ignoreIfNotExists) {
    throw refusal();
  }

  @Override
  public final void createFunction(
      ObjectPath path, CatalogFunction function, boolean ignoreIfExists) {
    throw refusal();
  }

  @Override
  public final void createModel(ObjectPath path, CatalogModel model, boolean ignoreIfExists) {
    throw refusal();
  }

  @Override
  public final void alterTableStatistics(
      ObjectPath path, CatalogTableStatistics statistics, boolean ignoreIfNotExists) {
    throw refusal();
  }

  @Override
  public final void alterTableColumnStatistics(
      ObjectPath path, CatalogColumnStatistics statistics, boolean ignoreIfNotExists) {
    throw refusal();
  }
}
