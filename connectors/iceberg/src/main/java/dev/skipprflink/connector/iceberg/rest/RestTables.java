package dev.skipprflink.connector.iceberg.rest;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.Namespaces;
import dev.skipprflink.connector.iceberg.aws.ObjectFileIO;
import dev.skipprflink.connector.iceberg.local.LocalFileIO;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.RESTCatalog;

/** A REST catalog's tables. A namespace is given as one level, in which dots part the real ones. */
public final class RestTables implements Catalog {
  private final RestPlace place;
  private final RestSession session;
  private final RestFailures failures;

  public RestTables(RestPlace place) {
    this.place = place;
    this.session = RestSession.of(place);
    this.failures = new RestFailures(place);
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    try {
      return call(client -> client.listTables(levels(namespace))).stream()
          .map(table -> TableIdentifier.of(namespace, table.name()))
          .toList();
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
  }

  @Override
  public Table loadTable(TableIdentifier table) {
    // If there is no table "files" or "history", Iceberg goes on to ask for something else.
    if (MetadataTableType.from(table.name()) != null
        && !listTables(table.namespace()).contains(table)) {
      throw new NoSuchTableException("No table %s", table);
    }
    try {
      return withFiles(table, call(client -> client.loadTable(levels(table))));
    } catch (NoSuchNamespaceException e) {
      throw new NoSuchTableException(e, "No table %s", table);
    }
  }

  public boolean namespaceExists(Namespace namespace) {
    return call(client -> client.namespaceExists(levels(namespace)));
  }

  /** Creates its namespace too. The table is not staged, which S3 Tables would refuse. */
  public Table create(TableIdentifier table, Schema schema, Map<String, String> properties) {
    return withFiles(
        table,
        call(
            client -> {
              Namespaces.ensure(client, levels(table.namespace()));
              return client.buildTable(levels(table), schema).withProperties(properties).create();
            }));
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    return call(client -> client.dropTable(levels(table), purge));
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    call(
        client -> {
          client.renameTable(levels(from), levels(to));
          return null;
        });
  }

  <T> T call(Function<RESTCatalog, T> request) {
    try {
      return session.call(request);
    } catch (RuntimeException e) {
      throw failures.of(e);
    }
  }

  private Table withFiles(TableIdentifier identifier, Table loaded) {
    TableOperations remote = ((HasTableOperations) loaded).operations();
    return new BaseTable(
        new RestOperations(remote, files(identifier, loaded), failures), loaded.name());
  }

  private FileIO files(TableIdentifier identifier, Table loaded) {
    String location = loaded.location();
    if (location.startsWith("/") || location.startsWith("file:")) {
      return new LocalFileIO();
    }
    if (!location.matches("s3[an]?://.*")) {
      throw new SkipprException(
          "The table "
              + identifier
              + " is at "
              + location
              + ", and that storage is not supported yet. Use a warehouse on S3.");
    }
    Grant grant = new Grant(place, ((StorageOffer) loaded.io()).forLocation(location));
    session.grants().put(identifier, grant);
    return new ObjectFileIO(
        new TableFiles(place, identifier.namespace().toString(), identifier.name()),
        grant.writeOptions());
  }

  private static TableIdentifier levels(TableIdentifier table) {
    return TableIdentifier.of(levels(table.namespace()), table.name());
  }

  private static Namespace levels(Namespace namespace) {
    return Namespace.of(namespace.toString().split("\\.", -1));
  }
}
