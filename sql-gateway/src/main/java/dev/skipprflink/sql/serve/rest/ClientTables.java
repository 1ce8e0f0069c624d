package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.connector.iceberg.Fence;
import dev.skipprflink.sql.serve.Names;
import dev.skipprflink.sql.serve.ServedLake;
import java.util.List;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/**
 * The tables as clients may use them. Every write is judged here before a handler carries it out.
 */
final class ClientTables implements Catalog {
  private final ServedLake lake;
  private final ClientNamespaces namespaces;
  private final Bounds bounds;

  ClientTables(ServedLake lake, ClientNamespaces namespaces, Bounds bounds) {
    this.lake = lake;
    this.namespaces = namespaces;
    this.bounds = bounds;
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    namespaces.requireExisting(namespace);
    return lake.tables(namespace);
  }

  @Override
  public Table loadTable(TableIdentifier table) {
    return lake.load(table);
  }

  @Override
  public TableBuilder buildTable(TableIdentifier table, Schema schema) {
    requireNew(table);
    return lake.catalog().build(table, schema);
  }

  LoadTableResponse create(Namespace namespace, CreateTableRequest request) {
    TableIdentifier table = TableIdentifier.of(namespace, request.name());
    requireNew(table);
    if (lake.warehouse().isEmpty()) {
      return createUpstream(namespace, request);
    }
    String location = location(table);
    TableRules rules = new TableRules(location, bounds.fence(location));
    if (request.location() != null) {
      rules.checkLocation(request.location());
    }
    rules.checkProperties(request.properties());
    lake.catalog().requireRoom(table);
    // Left to itself, a catalog would go by its namespace's properties.
    CreateTableRequest placed =
        CreateTableRequest.builder()
            .withName(request.name())
            .withLocation(location)
            .withSchema(request.schema())
            .withPartitionSpec(request.spec())
            .withWriteOrder(request.writeOrder())
            .setProperties(request.properties())
            .build();
    return request.stageCreate()
        ? CatalogHandlers.stageTableCreate(this, namespace, placed)
        : CatalogHandlers.createTable(this, namespace, placed);
  }

  LoadTableResponse commit(TableIdentifier identifier, UpdateTableRequest request) {
    if (request.requirements().stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
      checkStaged(identifier, request.updates());
    } else {
      namespaces.requireWritable(identifier.namespace());
      Table table = loadTable(identifier);
      new TableRules(table.location(), bounds.fence(table.location()))
          .checkCommit(metadata(table), request.updates(), table.io());
    }
    return CatalogHandlers.updateTable(this, identifier, request);
  }

  @Override
  public boolean dropTable(TableIdentifier identifier, boolean purge) {
    namespaces.requireWritable(identifier.namespace());
    Table table = loadTable(identifier);
    bounds.forget();
    Fence fence = bounds.fence(table.location());
    if (lake.warehouse().isPresent()) {
      fence.require("The metadata file", metadata(table).metadataFileLocation());
    } else if (purge) {
      // The other catalog deletes whatever the table names.
      new TableRules(table.location(), fence).checkAllFiles(metadata(table), table.io());
    }
    if (lake.isFolder()) {
      // Its folder goes by its name, whatever location its metadata gives.
      fence.require("The folder", location(identifier));
    }
    return lake.catalog().drop(identifier, purge);
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    namespaces.requireWritable(from.namespace());
    requireNew(to);
    bounds.fence(loadTable(from).location());
    if (tableExists(to)) {
      throw new AlreadyExistsException("Table already exists: %s", to);
    }
    lake.catalog().rename(from, to);
  }

  private LoadTableResponse createUpstream(Namespace namespace, CreateTableRequest request) {
    if (request.stageCreate()) {
      throw noStaging();
    }
    TableRules.checkUnplaced(request.location(), request.properties());
    TableIdentifier table = TableIdentifier.of(namespace, request.name());
    if (tableExists(table)) {
      throw new AlreadyExistsException("Table already exists: %s", table);
    }
    return lake.catalog().building(() -> CatalogHandlers.createTable(this, namespace, request));
  }

  private void checkStaged(TableIdentifier table, List<MetadataUpdate> updates) {
    requireNew(table);
    if (lake.warehouse().isEmpty()) {
      throw noStaging();
    }
    if (tableExists(table)) {
      throw new CommitFailedException("Requirement failed: table already exists");
    }
    if (updates.stream().noneMatch(MetadataUpdate.SetLocation.class::isInstance)) {
      throw new BadRequestException("A commit that creates a table needs a set-location update.");
    }
    String location = location(table);
    new TableRules(location, bounds.fence(location))
        .checkFirstCommit(
            updates, lake.catalog().build(table, new Schema()).createTransaction().table().io());
  }

  /** Judges the name, and not whether it is taken. */
  private void requireNew(TableIdentifier table) {
    namespaces.requireWritable(table.namespace());
    // Some catalogs would give it the folder of a namespace with the same name.
    namespaces.requireWritable(Namespace.of(table.toString()));
    Names.requireCreatable(table);
    namespaces.requireExisting(table.namespace());
    if (!lake.isReachable(table)) {
      throw new ForbiddenException(
          "The folder of the table %s is out of bounds. Choose another name.", table);
    }
  }

  private String location(TableIdentifier table) {
    return lake.warehouse().orElseThrow() + "/" + table.namespace() + "/" + table.name();
  }

  private static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  private static UnsupportedOperationException noStaging() {
    return new UnsupportedOperationException(
        "A staged create is not supported yet over a REST catalog. Create the table, and then write to it.");
  }
}
