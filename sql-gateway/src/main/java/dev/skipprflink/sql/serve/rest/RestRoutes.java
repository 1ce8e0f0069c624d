package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.sql.serve.ServedLake;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;

/** Which handler answers which request. No reply carries a setting or a key of the storage. */
final class RestRoutes {
  private static final Endpoint CONFIG = Endpoint.create("GET", "/v1/config");
  private static final List<Endpoint> NOT_BUILT =
      List.of(
          Endpoint.create("POST", "/v1/oauth/tokens"),
          Endpoint.V1_COMMIT_TRANSACTION,
          Endpoint.V1_REGISTER_TABLE,
          Endpoint.V1_TABLE_CREDENTIALS,
          Endpoint.V1_TABLE_REMOTE_SIGN,
          Endpoint.V1_SUBMIT_TABLE_SCAN_PLAN,
          Endpoint.V1_FETCH_TABLE_SCAN_PLAN,
          Endpoint.V1_CANCEL_TABLE_SCAN_PLAN,
          Endpoint.V1_FETCH_TABLE_SCAN_PLAN_TASKS,
          Endpoint.V1_LIST_VIEWS,
          Endpoint.V1_LOAD_VIEW,
          Endpoint.V1_VIEW_EXISTS,
          Endpoint.V1_CREATE_VIEW,
          Endpoint.V1_UPDATE_VIEW,
          Endpoint.V1_DELETE_VIEW,
          Endpoint.V1_RENAME_VIEW,
          Endpoint.V1_REGISTER_VIEW);

  private final ServedLake lake;
  private final ClientNamespaces namespaces;
  private final ClientTables tables;
  private final Map<Endpoint, Function<Request, Reply>> handlers = new LinkedHashMap<>();

  /** A drop looks and then acts, so it runs alone. Other writes run side by side. */
  private final ReadWriteLock writes = new ReentrantReadWriteLock(true);

  RestRoutes(ServedLake lake) {
    this.lake = lake;
    Bounds bounds = new Bounds(lake);
    this.namespaces = new ClientNamespaces(lake, bounds);
    this.tables = new ClientTables(lake, namespaces, bounds);
    handlers.put(CONFIG, answering(request -> config()));
    addNamespaces();
    addTables();
  }

  Reply answer(Request request) {
    List<Endpoint> known =
        Stream.concat(handlers.keySet().stream(), NOT_BUILT.stream())
            .filter(endpoint -> request.isFor(endpoint.path()))
            .toList();
    for (Endpoint endpoint : known) {
      if (endpoint.httpMethod().equals(request.method())) {
        if (!handlers.containsKey(endpoint)) {
          throw new UnsupportedOperationException(endpoint + " is not supported yet.");
        }
        return handlers.get(endpoint).apply(request);
      }
    }
    return known.isEmpty()
        ? Reply.error(
            404,
            "NotFoundException",
            "There is no such endpoint. The catalog's URI is the server's address, with no path or prefix.")
        : Reply.error(405, "BadRequestException", "The endpoints with this path are: " + known);
  }

  private void addNamespaces() {
    handlers.put(Endpoint.V1_LIST_NAMESPACES, answering(this::listNamespaces));
    handlers.put(
        Endpoint.V1_LOAD_NAMESPACE,
        answering(request -> CatalogHandlers.loadNamespace(namespaces, request.namespace())));
    handlers.put(
        Endpoint.V1_NAMESPACE_EXISTS,
        doing(request -> CatalogHandlers.namespaceExists(namespaces, request.namespace())));
    handlers.put(
        Endpoint.V1_CREATE_NAMESPACE,
        shared(
            request ->
                CatalogHandlers.createNamespace(
                    namespaces, request.body(CreateNamespaceRequest.class))));
    handlers.put(Endpoint.V1_UPDATE_NAMESPACE, shared(this::updateNamespace));
    handlers.put(
        Endpoint.V1_DELETE_NAMESPACE,
        alone(request -> CatalogHandlers.dropNamespace(namespaces, request.namespace())));
  }

  private void addTables() {
    handlers.put(Endpoint.V1_LIST_TABLES, answering(this::listTables));
    handlers.put(
        Endpoint.V1_LOAD_TABLE,
        answering(request -> CatalogHandlers.loadTable(tables, request.table(), mode(request))));
    handlers.put(
        Endpoint.V1_TABLE_EXISTS,
        doing(request -> CatalogHandlers.tableExists(tables, request.table())));
    handlers.put(
        Endpoint.V1_CREATE_TABLE,
        shared(
            request -> tables.create(request.namespace(), request.body(CreateTableRequest.class))));
    handlers.put(
        Endpoint.V1_UPDATE_TABLE,
        shared(request -> tables.commit(request.table(), request.body(UpdateTableRequest.class))));
    handlers.put(Endpoint.V1_DELETE_TABLE, alone(this::dropTable));
    handlers.put(
        Endpoint.V1_RENAME_TABLE,
        alone(
            request ->
                CatalogHandlers.renameTable(tables, request.body(RenameTableRequest.class))));
    // Clients that do not read the list of endpoints report each scan, and warn if that fails.
    handlers.put(Endpoint.V1_REPORT_METRICS, request -> Reply.DONE);
  }

  private RESTResponse config() {
    return ConfigResponse.builder()
        .withEndpoints(
            handlers.keySet().stream()
                .filter(each -> !each.equals(CONFIG) && !each.equals(Endpoint.V1_REPORT_METRICS))
                .filter(
                    each -> !each.equals(Endpoint.V1_RENAME_TABLE) || lake.catalog().canRename())
                .toList())
        .build();
  }

  private RESTResponse listNamespaces(Request request) {
    Page<Namespace> page = Page.of(namespaces.listNamespaces(request.parent()), request);
    return ListNamespacesResponse.builder()
        .addAll(page.items())
        .nextPageToken(page.nextToken())
        .build();
  }

  private RESTResponse listTables(Request request) {
    Page<TableIdentifier> page = Page.of(tables.listTables(request.namespace()), request);
    return ListTablesResponse.builder()
        .addAll(page.items())
        .nextPageToken(page.nextToken())
        .build();
  }

  private RESTResponse updateNamespace(Request request) {
    namespaces.requireWritable(request.namespace());
    return CatalogHandlers.updateNamespaceProperties(
        namespaces, request.namespace(), request.body(UpdateNamespacePropertiesRequest.class));
  }

  private void dropTable(Request request) {
    if (choice(request, "purgeRequested", "false", "true").equals("true")) {
      CatalogHandlers.purgeTable(tables, request.table());
    } else {
      CatalogHandlers.dropTable(tables, request.table());
    }
  }

  private static SnapshotMode mode(Request request) {
    return choice(request, "snapshots", "all", "refs").equals("refs")
        ? SnapshotMode.REFS
        : SnapshotMode.ALL;
  }

  private static String choice(Request request, String name, String usual, String other) {
    String given = request.parameter(name).orElse(usual);
    return Stream.of(usual, other)
        .filter(given::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new BadRequestException("%s takes %s or %s, not '%s'.", name, usual, other, given));
  }

  private Function<Request, Reply> shared(Function<Request, RESTResponse> handler) {
    return holding(writes.readLock(), answering(handler));
  }

  private Function<Request, Reply> alone(Consumer<Request> handler) {
    return holding(writes.writeLock(), doing(handler));
  }

  private static Function<Request, Reply> answering(Function<Request, RESTResponse> handler) {
    return handler.andThen(Reply::ok);
  }

  private static Function<Request, Reply> doing(Consumer<Request> handler) {
    return request -> {
      handler.accept(request);
      return Reply.DONE;
    };
  }

  private static Function<Request, Reply> holding(Lock lock, Function<Request, Reply> handler) {
    return request -> {
      lock.lock();
      try {
        return handler.apply(request);
      } finally {
        lock.unlock();
      }
    };
  }
}
