package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.connector.iceberg.SinkCatalog;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.sql.dialect.Suggestion;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.serve.ServedLake;
import dev.skipprflink.sql.table.TableSinks;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.arrow.flight.CallStatus;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The namespaces and tables that one call sees. A name is only ever picked from a listing, so
 * nothing that a client types reaches the catalog.
 */
final class LakeNames {
  /** The one catalog, in SQL's sense. */
  static final String CATALOG = "skippr";

  /** A pipeline, and its log as this call opened it. */
  record Writer(Pipeline pipeline, Log log) {
    /** A sink's deadletters are no part of the log's: that has only the open ones. */
    boolean fills(String table) {
      return log.state().tableNames().contains(table) && !table.equals(pipeline.deadletterTable());
    }
  }

  private final ServedLake lake;
  private final boolean live;
  private final Map<Namespace, List<Writer>> writers = new HashMap<>();
  private NavigableMap<String, Namespace> namespaces;

  LakeNames(ServedLake lake, boolean live) {
    this.lake = lake;
    this.live = live;
  }

  /** By their names in SQL, in which a dot parts the levels. */
  NavigableMap<String, Namespace> namespaces() {
    if (namespaces == null) {
      namespaces = new TreeMap<>();
      Statuses.reading("list the namespaces", lake::namespaces)
          .forEach(namespace -> namespaces.put(namespace.toString(), namespace));
    }
    return namespaces;
  }

  NavigableSet<String> tables(Namespace namespace) {
    NavigableSet<String> tables = new TreeSet<>();
    Statuses.reading("list the tables of " + namespace, () -> lake.tables(namespace))
        .forEach(table -> tables.add(table.name()));
    for (Writer writer : writers(namespace)) {
      writer.log().state().tableNames().stream().filter(writer::fills).forEach(tables::add);
    }
    return tables;
  }

  /** The pipelines whose logs are part of the table. */
  List<Writer> writers(TableIdentifier table) {
    return writers(table.namespace()).stream().filter(each -> each.fills(table.name())).toList();
  }

  /** Throws if there is none. */
  Namespace namespace(String typed) {
    return find(typed).orElseThrow(() -> notFound("Namespace " + TableName.typed(typed), typed));
  }

  /** The table that a dotted name means. Throws if there is none. */
  TableIdentifier table(List<String> typed) {
    String what = "Table " + typed.stream().map(TableName::typed).collect(Collectors.joining("."));
    List<String> levels = typed.subList(0, typed.size() - 1);
    Optional<Namespace> found = find(String.join(".", levels));
    if (found.isEmpty() && levels.size() > 1 && levels.get(0).equalsIgnoreCase(CATALOG)) {
      found = find(String.join(".", levels.subList(1, levels.size())));
    }
    Namespace namespace = found.orElseThrow(() -> notFound(what, String.join(".", levels)));
    String name = typed.get(typed.size() - 1);
    NavigableSet<String> tables = tables(namespace);
    return TableIdentifier.of(
        namespace,
        TableName.spelling(name, tables)
            .orElseThrow(
                () ->
                    Statuses.of(
                        CallStatus.NOT_FOUND,
                        what
                            + " not found."
                            + Suggestion.of(name, tables)
                            + " The tables of "
                            + TableName.typed(namespace.toString())
                            + " are: "
                            + listed(tables))));
  }

  /** To list the namespaces may take a request for each, which one of ingest's is spared. */
  private Optional<Namespace> find(String typed) {
    return lake.ingestNamespaces().stream()
        .filter(namespace -> namespace.toString().equals(typed))
        .findFirst()
        .or(() -> TableName.spelling(typed, namespaces().keySet()).map(namespaces()::get));
  }

  private List<Writer> writers(Namespace namespace) {
    return writers.computeIfAbsent(
        namespace,
        unused ->
            lake.pipelines().stream()
                .filter(pipeline -> live && deliversRowsTo(namespace, pipeline))
                .map(
                    each ->
                        new Writer(
                            each, Statuses.reading("read the log", () -> Log.open(each.log()))))
                .toList());
  }

  private static boolean deliversRowsTo(Namespace namespace, Pipeline pipeline) {
    return TableSinks.readable(pipeline, pipeline.rowTable())
        .filter(sink -> SinkCatalog.of(sink).namespace().equals(namespace))
        .isPresent();
  }

  private RuntimeException notFound(String what, String namespace) {
    Collection<String> all = namespaces().keySet();
    return Statuses.of(
        CallStatus.NOT_FOUND,
        what
            + " not found. Over Flight SQL, a table is <iceberg namespace>.<table>."
            + Suggestion.of(namespace, all)
            + " The namespaces are: "
            + listed(all));
  }

  private static String listed(Collection<String> names) {
    return names.isEmpty()
        ? "none yet."
        : names.stream().map(TableName::typed).collect(Collectors.joining(", ", "", "."));
  }
}
