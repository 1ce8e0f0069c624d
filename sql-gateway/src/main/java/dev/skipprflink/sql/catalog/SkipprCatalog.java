package dev.skipprflink.sql.catalog;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.engine.ReadOnlyCatalog;
import dev.skipprflink.sql.engine.UnionTableSource;
import dev.skipprflink.sql.scan.FlinkTypes;
import dev.skipprflink.sql.table.Pipelines;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The pipelines as a catalog for any Flink SQL session: a database is a pipeline, and a table is
 * one of its namespaces. A plan holds only the columns of a table. The job pins its rows, so a plan
 * that is dropped, cached or queued keeps nothing in the log.
 */
public final class SkipprCatalog extends ReadOnlyCatalog {
  private final Pipelines pipelines;
  private final TableLookups lookups;

  public SkipprCatalog(String name, Pipelines pipelines) {
    super(name, firstUsable(pipelines));
    this.pipelines = pipelines;
    this.lookups = new TableLookups(pipelines);
  }

  /** Flink looks for every name in the current database first, so that one must not be broken. */
  private static String firstUsable(Pipelines pipelines) {
    SkipprException first = null;
    for (String name : pipelines.names()) {
      try {
        return pipelines.get(name).name();
      } catch (SkipprException e) {
        first = first == null ? e : first;
      }
    }
    throw first != null
        ? first
        : new SkipprException("No pipeline is defined. Add one under 'pipelines' in skippr.yml.");
  }

  @Override
  public List<String> listDatabases() {
    return pipelines.names();
  }

  @Override
  public boolean databaseExists(String pipeline) {
    return pipelines.names().contains(pipeline);
  }

  @Override
  public CatalogDatabase getDatabase(String pipeline) throws DatabaseNotExistException {
    checkExists(pipeline);
    return new CatalogDatabaseImpl(Map.of(), "");
  }

  @Override
  public List<String> listTables(String pipeline) throws DatabaseNotExistException {
    checkExists(pipeline);
    return lookups.names(pipeline);
  }

  @Override
  public boolean tableExists(ObjectPath path) {
    return find(path).isPresent();
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    PlannedTable table = find(path).orElseThrow(() -> new TableNotExistException(getName(), path));
    return tableOf(table.schema());
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(new Tables());
  }

  private void checkExists(String pipeline) throws DatabaseNotExistException {
    if (!databaseExists(pipeline)) {
      throw new DatabaseNotExistException(getName(), pipeline);
    }
  }

  private Optional<PlannedTable> find(ObjectPath path) {
    return databaseExists(path.getDatabaseName())
        ? lookups.find(new TableName(path.getDatabaseName(), path.getObjectName()))
        : Optional.empty();
  }

  private final class Tables implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
      FactoryUtil.createTableFactoryHelper(this, context).validate(); // A hint may add options.
      ObjectPath path = context.getObjectIdentifier().toObjectPath();
      PlannedTable table =
          find(path)
              .filter(
                  found ->
                      FlinkTypes.row(found.schema().columns())
                          .getLogicalType()
                          .equals(context.getPhysicalRowDataType().getLogicalType().copy(true)))
              .orElseThrow(() -> PlannedTable.changed(path.getFullName()));
      return new UnionTableSource(
          table.schema(), scan -> SourceProvider.of(new TableScan(table, scan)));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
      throw refusal();
    }

    @Override
    public String factoryIdentifier() {
      return SkipprCatalogFactory.TYPE;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
      return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
      return Set.of();
    }
  }
}
