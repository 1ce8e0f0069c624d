package dev.skipprflink.connector.iceberg;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.glue.GlueCatalog;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** DynamoDB or Glue as a whole. A DynamoDB table that sync has not created yet holds nothing. */
record MetastoreCatalog<C extends Catalog & SupportsNamespaces>(C catalog, Storage storage)
    implements WholeCatalog {
  @Override
  public List<Namespace> namespaces() {
    try {
      return catalog.listNamespaces();
    } catch (ResourceNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public Map<String, String> properties(Namespace namespace) {
    try {
      return catalog.loadNamespaceMetadata(namespace);
    } catch (ResourceNotFoundException e) {
      throw new NoSuchNamespaceException(e, "Namespace does not exist: %s", namespace);
    }
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> properties) {
    try {
      catalog.createNamespace(namespace, new HashMap<>(properties));
    } catch (ResourceNotFoundException e) {
      throw new UnsupportedOperationException(
          "The catalog's DynamoDB table does not exist yet. Run skipprd sync, which creates it.",
          e);
    }
  }

  @Override
  public void changeProperties(Namespace namespace, Map<String, String> set, Set<String> removed) {
    if (!set.isEmpty()) {
      catalog.setProperties(namespace, set);
    }
    if (!removed.isEmpty()) {
      catalog.removeProperties(namespace, removed);
    }
  }

  @Override
  public void dropNamespace(Namespace namespace) {
    catalog.dropNamespace(namespace);
  }

  @Override
  public List<TableIdentifier> tables(Namespace namespace) {
    try {
      return catalog.listTables(namespace);
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
  }

  @Override
  public Table load(TableIdentifier table) {
    return catalog.loadTable(table);
  }

  @Override
  public Catalog.TableBuilder build(TableIdentifier table, Schema schema) {
    return catalog.buildTable(table, schema);
  }

  /** Iceberg's own purge deletes whatever the manifests name, wherever that is. */
  @Override
  public boolean drop(TableIdentifier identifier, boolean purge) {
    Table table = load(identifier);
    boolean dropped = catalog.dropTable(identifier, false);
    if (dropped && purge) {
      CatalogUtil.dropTableData(
          new FencedFileIO(table.io(), new Fence(table.location(), List.of())),
          ((HasTableOperations) table).operations().current());
    }
    return dropped;
  }

  /** Iceberg's Glue catalog would ignore all levels but the first. */
  @Override
  public boolean canHold(Namespace namespace) {
    return namespace.length() == 1 || !(catalog instanceof GlueCatalog);
  }

  @Override
  public void rename(TableIdentifier from, TableIdentifier to) {
    catalog.renameTable(from, to);
  }
}
