package dev.skipprflink.connector.iceberg.rest;

import dev.skipprflink.connector.iceberg.WholeCatalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** A sink's REST catalog as a whole. */
public final class UpstreamCatalog implements WholeCatalog {
  private final RestPlace place;
  private final RestTables tables;

  public UpstreamCatalog(RestPlace place) {
    this.place = place;
    this.tables = new RestTables(place);
  }

  /** Equal for two that show the same tables. */
  public Object identity() {
    Map<String, String> properties = place.resolved();
    return List.of(
        place.uri().replaceFirst("/+$", ""),
        properties.getOrDefault("warehouse", ""),
        properties.getOrDefault("prefix", ""));
  }

  @Override
  public List<Namespace> namespaces() {
    List<Namespace> all = new ArrayList<>(tables.call(RESTCatalog::listNamespaces));
    for (int index = 0; index < all.size(); index++) {
      Namespace parent = all.get(index);
      // A catalog with one level may ignore the parent, and list the top again.
      tables.call(client -> client.listNamespaces(parent)).stream()
          .filter(child -> child.length() > parent.length() && !all.contains(child))
          .forEach(all::add);
    }
    return all;
  }

  @Override
  public Map<String, String> properties(Namespace namespace) {
    return tables.call(client -> client.loadNamespaceMetadata(namespace));
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> properties) {
    run(client -> client.createNamespace(namespace, new HashMap<>(properties)));
  }

  @Override
  public void changeProperties(Namespace namespace, Map<String, String> set, Set<String> removed) {
    if (!set.isEmpty()) {
      run(client -> client.setProperties(namespace, set));
    }
    if (!removed.isEmpty()) {
      run(client -> client.removeProperties(namespace, removed));
    }
  }

  @Override
  public void dropNamespace(Namespace namespace) {
    run(client -> client.dropNamespace(namespace));
  }

  @Override
  public List<TableIdentifier> tables(Namespace namespace) {
    return tables.listTables(namespace);
  }

  @Override
  public Table load(TableIdentifier table) {
    return tables.loadTable(table);
  }

  @Override
  public Catalog.TableBuilder build(TableIdentifier table, Schema schema) {
    return tables.call(client -> client.buildTable(table, schema));
  }

  @Override
  public <T> T building(Supplier<T> step) {
    return tables.call(client -> step.get());
  }

  @Override
  public boolean drop(TableIdentifier table, boolean purge) {
    return tables.dropTable(table, purge);
  }

  @Override
  public void rename(TableIdentifier from, TableIdentifier to) {
    tables.renameTable(from, to);
  }

  private void run(Consumer<RESTCatalog> request) {
    tables.call(
        client -> {
          request.accept(client);
          return null;
        });
  }
}
