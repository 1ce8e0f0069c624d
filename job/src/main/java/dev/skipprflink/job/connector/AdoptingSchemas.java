package dev.skipprflink.job.connector;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.Transform;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.SharedSchemas;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Adoption;
import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pipeline's schemas, where a new table starts from the columns that its destination has already,
 * and so does a new field of an adopted table. If the destination cannot say, types are inferred.
 */
public final class AdoptingSchemas implements SchemaRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(AdoptingSchemas.class);

  /** Asking a sink that is down takes long, and must not hold ingest up for each new table. */
  private static final Duration PAUSE_AFTER_OUTAGE = Duration.ofMinutes(1);

  private final Decoding decoding;
  private final Routes routes;
  private final SchemaRegistry log;
  private final Predicate<String> hasRows;
  private volatile Instant pausedUntil = Instant.MIN;

  public AdoptingSchemas(Decoding decoding, Routes routes, Log log) {
    this(decoding, routes, log, log::hasRows);
  }

  public AdoptingSchemas(Decoding decoding, Routes routes, SharedSchemas log) {
    this(decoding, routes, log, log::hasRows);
  }

  private AdoptingSchemas(
      Decoding decoding, Routes routes, SchemaRegistry log, Predicate<String> hasRows) {
    this.decoding = decoding;
    this.routes = routes;
    this.log = log;
    this.hasRows = hasRows;
  }

  /** The schemas with this one for the table, which has a destination's columns. */
  public static Schemas with(
      Decoding decoding, Schemas schemas, String table, TableSchema adopted) {
    TableSchema input = schemas.input(table);
    if (decoding.hasOps() && !input.columns().isEmpty()) {
      input = inputFor(decoding, input, adopted);
    }
    return schemas.with(
        new Schemas(
            Map.of(table, adopted), decoding.hasOps() ? Map.of(table, input) : Map.of(), Map.of()));
  }

  @Override
  public Schemas schemas() {
    return log.schemas();
  }

  @Override
  public Schemas evolveAll(UnaryOperator<Schemas> change) {
    Map<String, Optional<TableSchema>> asked = new HashMap<>();
    return log.evolveAll(
        current -> {
          Schemas changed = change.apply(current);
          List<String> growing = growingTables(current, changed);
          asked.putAll(
              Parallel.map(
                  growing.stream().filter(table -> !asked.containsKey(table)).toList(),
                  this::columnsOf));
          Map<String, TableSchema> tables = new HashMap<>();
          Map<String, TableSchema> inputs = new HashMap<>();
          for (String table : growing) {
            TableSchema saved = current.table(table);
            TableSchema schema =
                asked
                    .get(table)
                    .map(theirs -> Adoption.of(saved, theirs))
                    .filter(adoption -> adoption.keepsRows() || isNew(table, current))
                    .map(Adoption::schema)
                    .orElse(saved);
            if (schema.hasAdoptedColumns()) {
              tables.put(table, schema);
            }
          }
          if (decoding.hasOps()) {
            tables.forEach(
                (table, schema) ->
                    inputs.put(table, inputFor(decoding, current.input(table), schema)));
          }
          Schemas adopted = current.with(new Schemas(tables, inputs, Map.of()));
          return adopted.equals(current) ? changed : change.apply(adopted);
        });
  }

  /** Of the tables that the change extends, those whose destination may know better. */
  private List<String> growingTables(Schemas before, Schemas after) {
    Schemas changed = after.equals(before) ? Schemas.NONE : after.since(before);
    return decoding.namespaces(changed).stream()
        .filter(table -> isNew(table, before) || before.table(table).hasAdoptedColumns())
        .toList();
  }

  /** Rows can land before there is a column, and would lack a required one. */
  private boolean isNew(String table, Schemas schemas) {
    return schemas.table(table).columns().isEmpty() && !hasRows.test(table);
  }

  private Optional<TableSchema> columnsOf(String table) {
    try {
      return Instant.now().isBefore(pausedUntil)
          ? Optional.empty()
          : routes.of(table).flatMap(sink -> sink.columnsToAdopt(table));
    } catch (SkipprException e) {
      // Delivery meets the same failure, and reports it.
      LOG.info("The schema of '{}' grows without its sink's columns: {}", table, e.getMessage());
      if (e instanceof TransientException) {
        pausedUntil = Instant.now().plus(PAUSE_AFTER_OUTAGE);
      }
      return Optional.empty();
    }
  }

  /**
   * The input schema, with the table's columns that no op makes or changes. Records are read into
   * those as they are, since a type in between could change a value. What is required is checked
   * after the ops.
   */
  private static TableSchema inputFor(Decoding decoding, TableSchema input, TableSchema table) {
    Set<String> touched = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Transform.Op op : decoding.transform().ops()) {
      if (op instanceof Transform.Op.Derive derive) {
        touched.addAll(derive.expressions().keySet());
      } else if (op instanceof Transform.Op.Cast cast) {
        touched.addAll(cast.types().keySet());
      } else if (op instanceof Transform.Op.Rename rename) {
        touched.addAll(rename.newNames().keySet());
        touched.addAll(rename.newNames().values());
      }
    }
    List.copyOf(touched).forEach(name -> touched.add(name.split("\\.", -1)[0]));
    // An op that is newer than the adoption reads its column as before.
    input.columns().stream()
        .filter(column -> column.adopted() != null)
        .forEach(column -> touched.remove(column.name()));
    List<Column> passing =
        asOpsNameThem(table.columns(), table.alterations()).stream()
            .filter(column -> !touched.contains(column.name()))
            .toList();
    return Adoption.of(input, input.with(adoptedOnly(passing, Adopted::optional), 0)).schema();
  }

  private static List<Column> asOpsNameThem(List<Column> columns, Alterations alterations) {
    return columns.stream()
        .map(
            column ->
                column
                    .named(alterations.outputName(column))
                    .withChildren(asOpsNameThem(column.children(), alterations)))
        .toList();
  }

  /** Without the fields that the pipeline added. The change is made to the top level alone. */
  private static List<Column> adoptedOnly(List<Column> columns, UnaryOperator<Adopted> change) {
    return columns.stream()
        .filter(column -> column.adopted() != null)
        .map(
            column ->
                column
                    .withAdopted(change.apply(column.adopted()))
                    .withChildren(adoptedOnly(column.children(), UnaryOperator.identity())))
        .toList();
  }
}
