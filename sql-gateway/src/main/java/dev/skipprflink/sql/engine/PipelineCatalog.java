package dev.skipprflink.sql.engine;

import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.dialect.UsedColumns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;

/**
 * The catalog of one statement: a database is a pipeline, and a table is one of its namespaces as
 * the statement pinned it.
 */
final class PipelineCatalog extends ReadOnlyCatalog {
  static final String NAME = "skippr";

  /** Flink wants a current database. Every table is named in full, so it stays empty. */
  private static final String NO_PIPELINE = "(none)";

  private final Map<TableName, ScannedTable> tables;

  private final UsedColumns used;

  PipelineCatalog(Map<TableName, ScannedTable> tables, UsedColumns used) {
    super(NAME, NO_PIPELINE);
    this.tables = tables;
    this.used = used;
  }

  @Override
  public List<String> listDatabases() {
    return Stream.concat(Stream.of(NO_PIPELINE), tables.keySet().stream().map(TableName::pipeline))
        .distinct()
        .toList();
  }

  @Override
  public boolean databaseExists(String pipeline) {
    return listDatabases().contains(pipeline);
  }

  @Override
  public List<String> listTables(String pipeline) {
    return tables.keySet().stream()
        .filter(name -> name.pipeline().equals(pipeline))
        .map(TableName::namespace)
        .toList();
  }

  @Override
  public boolean tableExists(ObjectPath path) {
    return find(path).isPresent();
  }

  @Override
  public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
    ScannedTable table = find(path).orElseThrow(() -> new TableNotExistException(NAME, path));
    return tableOf(schemaOf(table));
  }

  @Override
  public Optional<Factory> getFactory() {
    return Optional.of(new Sources());
  }

  private TableSchema schemaOf(ScannedTable table) {
    return used.of(table.schema());
  }

  private Optional<ScannedTable> find(ObjectPath path) {
    return Optional.ofNullable(
        tables.get(new TableName(path.getDatabaseName(), path.getObjectName())));
  }

  private final class Sources implements DynamicTableSourceFactory {
    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
      ScannedTable table = find(context.getObjectIdentifier().toObjectPath()).orElseThrow();
      return table.source(schemaOf(table));
    }

    @Override
    public String factoryIdentifier() {
      return NAME;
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
