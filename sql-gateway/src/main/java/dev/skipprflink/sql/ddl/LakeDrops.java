package dev.skipprflink.sql.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.IcebergDestination;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import dev.skipprflink.connector.iceberg.SinkCatalog;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.Drops;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.sql.QueryResult;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.table.Pipelines;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;

/** Finds what DROP TABLE and DROP DATABASE name, among the tables and sinks of the pipelines. */
record LakeDrops(Pipelines pipelines) {
  private static final int MAX_LISTED = 20;

  /** One pipeline's view of a table. */
  private record Owned(Pipeline pipeline, String table) {
    /** The same for all pipelines that fill it. */
    String place() {
      return sink().map(sink -> sink.describe(table)).orElse(toString());
    }

    Optional<Destination> sink() {
      return pipeline.routes().of(table);
    }

    boolean exists() {
      LogState state = Log.open(pipeline.log()).state();
      return state.tableNames().contains(table)
          || (table.equals(pipeline.deadletterTable()) && !state.isBlank())
          || sink().flatMap(sink -> sink.schema(table)).isPresent();
    }

    @Override
    public String toString() {
      return new TableName(pipeline.name(), table).toString();
    }
  }

  /** The name starts with a pipeline, or with the Iceberg namespace of a sink, or is a table's. */
  QueryResult table(List<String> name, boolean ifExists) {
    String typed = String.join(".", name);
    List<Owned> found = candidates(name).filter(Owned::exists).toList();
    if (found.isEmpty() && ifExists) {
      return result("table", typed, "not found");
    } else if (found.isEmpty()) {
      throw new SkipprException(
          "Table "
              + typed
              + " not found. Name it as <pipeline>.<namespace>, or as <Iceberg namespace>.<table>. SHOW TABLES lists them.");
    } else if (found.stream().map(Owned::place).distinct().count() > 1) {
      throw new SkipprException(
          "Table "
              + typed
              + " could be any of these: "
              + listed(found)
              + ". Give one of those names.");
    }
    Owned first = found.get(0);
    List<Pipeline> owners = new ArrayList<>(List.of(first.pipeline()));
    usable()
        .map(other -> new Owned(other, first.table()))
        .filter(
            other ->
                !other.pipeline().name().equals(first.pipeline().name())
                    && other.place().equals(first.place()))
        .filter(
            other -> Log.open(other.pipeline().log()).state().tableNames().contains(first.table()))
        .forEach(other -> owners.add(other.pipeline()));
    Drops.table(owners, first.table());
    return QueryResult.of(
        List.of("pipeline", "namespace", "status"),
        owners.stream()
            .map(owner -> List.<Object>of(owner.name(), first.table(), "dropped"))
            .toList());
  }

  /** It must be empty, so that one statement never takes many tables with it. */
  QueryResult database(List<String> name, boolean ifExists) {
    String typed = String.join(".", name);
    List<SinkCatalog> all = usable().flatMap(LakeDrops::catalogs).toList();
    List<SinkCatalog> named = all.stream().filter(sink -> isNamed(sink, typed)).toList();
    if (named.stream().map(SinkCatalog::identity).distinct().count() > 1) {
      throw new SkipprException(
          "The namespace "
              + typed
              + " is in several catalogs: "
              + listed(named.stream().map(SinkCatalog::description).distinct().toList())
              + ". Use a config that has only one of them.");
    }
    Optional<SinkCatalog> sink =
        named.stream()
            .findFirst()
            .filter(
                found ->
                    IcebergFailures.attempt(
                        "list the namespaces of " + found.description(),
                        () -> found.catalog().namespaces().contains(found.namespace())));
    if (sink.isEmpty() && ifExists) {
      return result("database", typed, "not found");
    } else if (sink.isEmpty()) {
      throw new SkipprException(
          "Database "
              + typed
              + " not found. "
              + (named.isEmpty()
                  ? "It must be the Iceberg namespace of a sink"
                      + (all.isEmpty()
                          ? "."
                          : ": "
                              + listed(all.stream().map(SinkCatalog::namespace).distinct().toList())
                              + ".")
                  : "It is not in " + named.get(0).description() + "."));
    }
    IcebergFailures.attempt("drop the namespace " + typed, () -> dropIfEmpty(sink.get()));
    return result("database", sink.get().namespace().toString(), "dropped");
  }

  private static Void dropIfEmpty(SinkCatalog sink) {
    List<TableIdentifier> tables = sink.catalog().tables(sink.namespace());
    if (!tables.isEmpty()) {
      throw new SkipprException(
          "Cannot drop the database "
              + sink.namespace()
              + ", because it is not empty. First use DROP TABLE for: "
              + listed(tables)
              + ". Nothing was changed.");
    }
    try {
      sink.catalog().dropNamespace(sink.namespace());
    } catch (NamespaceNotEmptyException e) {
      throw new SkipprException(
          "Cannot drop the database " + sink.namespace() + ": " + e.getMessage(), e);
    }
    return null;
  }

  private Stream<Owned> candidates(List<String> name) {
    boolean startsWithAPipeline =
        name.size() <= 2 && pipelines.names().stream().anyMatch(name.get(0)::equalsIgnoreCase);
    String table = TableNames.rows(name.get(name.size() - 1));
    if (startsWithAPipeline) {
      Pipeline pipeline = pipelines.get(name.get(0));
      return Stream.of(new Owned(pipeline, name.size() == 1 ? pipeline.rowTable() : table));
    }
    String namespace = String.join(".", name.subList(0, name.size() - 1));
    return usable()
        .map(pipeline -> new Owned(pipeline, table))
        .filter(
            owned ->
                name.size() == 1
                    || catalog(owned.sink()).anyMatch(sink -> isNamed(sink, namespace)));
  }

  /** One whose settings cannot be resolved here is left out: its own sync then names the loss. */
  private Stream<Pipeline> usable() {
    return pipelines.names().stream()
        .flatMap(
            name -> {
              try {
                return Stream.of(pipelines.get(name));
              } catch (SkipprException cannotRunHere) {
                return Stream.empty();
              }
            });
  }

  private static Stream<SinkCatalog> catalogs(Pipeline pipeline) {
    return Stream.of(pipeline.rowTable(), pipeline.deadletterTable())
        .flatMap(table -> catalog(pipeline.routes().of(table)));
  }

  private static Stream<SinkCatalog> catalog(Optional<Destination> sink) {
    return sink.stream()
        .filter(IcebergDestination.class::isInstance)
        .map(found -> SinkCatalog.of((IcebergDestination) found));
  }

  private static boolean isNamed(SinkCatalog sink, String typed) {
    return sink.namespace().toString().equalsIgnoreCase(typed);
  }

  private static String listed(List<?> names) {
    return names.stream().limit(MAX_LISTED).map(Object::toString).collect(Collectors.joining(", "))
        + (names.size() > MAX_LISTED ? " and " + (names.size() - MAX_LISTED) + " more" : "");
  }

  private static QueryResult result(String kind, String name, String status) {
    return QueryResult.of(List.of(kind, "status"), List.of(List.of(name, status)));
  }
}
