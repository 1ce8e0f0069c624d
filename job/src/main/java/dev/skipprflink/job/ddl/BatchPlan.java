package dev.skipprflink.job.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.AdoptingSchemas;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.OpsSchemas;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Adoption;
import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.job.schema.SchemaAlteration;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a batch would make of a pipeline's schemas. Making it writes nothing, and may refuse. */
final class BatchPlan {
  private final Pipeline pipeline;
  private final Log log;
  private final Batch batch;
  private final Schemas basis;
  private final Map<String, List<Alteration>> actions = new LinkedHashMap<>();
  private final Map<String, TableSchema> toLink = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private Schemas after;

  /** {@code repeated}: whether the journal has the statement already. */
  BatchPlan(Pipeline pipeline, Log log, Batch batch, boolean repeated) {
    this.pipeline = pipeline;
    this.log = log;
    this.batch = batch;
    this.basis = log.schemas();
    this.after = basis;
    for (Batch.Step step : batch.steps()) {
      actions.computeIfAbsent(tableOf(step), table -> new ArrayList<>()).add(step.action());
    }
    actions.keySet().forEach(table -> plan(table, repeated));
  }

  /** The schemas that it holds for. */
  Schemas basis() {
    return basis;
  }

  Schemas changed() {
    return after.since(basis);
  }

  List<String> tables() {
    return List.copyOf(actions.keySet());
  }

  /** The destination's tables that change, each with the schema that it has until then. */
  Map<String, TableSchema> toLink() {
    return toLink;
  }

  List<String> notes() {
    return notes;
  }

  private String tableOf(Batch.Step step) {
    if (TableNames.rows(step.namespace()).equals(pipeline.deadletterTable())) {
      throw new SkipprException("The columns of the deadletters are fixed, and cannot be altered.");
    }
    return Managed.table(
        pipeline,
        step.namespace(),
        pipeline.decoding().namespaces(basis).stream()
            .filter(table -> !basis.table(table).columns().isEmpty())
            .toList());
  }

  private void plan(String table, boolean repeated) {
    Optional<Destination> sink = pipeline.routes().of(table);
    Optional<TableSchema> stored = sink.flatMap(found -> found.schema(table));
    Schemas start = stored.isPresent() ? adopted(table, sink.orElseThrow()) : after;
    TableSchema before = start.table(table);
    SchemaAlteration alteration =
        new SchemaAlteration(
            pipeline.name() + "." + table,
            before,
            log.state().table(table).key(),
            pipeline.decoding().hasOps(),
            Math.max(before.revision(), stored.map(TableSchema::revision).orElse(0)) + 1);
    for (Alteration action : actions.get(table)) {
      if (batch.kind() == Batch.Kind.DOWN && alteration.narrows(action)) {
        notes.add(
            "'"
                + String.join(".", action.column())
                + "' keeps its wider type, since stored values cannot be narrowed.");
      } else if (!repeated || alteration.wasUndone(action)) {
        alteration.apply(action);
      }
    }
    notes.addAll(alteration.notes());
    TableSchema altered = alteration.schema();
    if (altered.equals(before)) {
      return;
    }
    sink.ifPresent(found -> found.checkAlteration(table, before, altered));
    stored.ifPresent(exists -> toLink.put(table, before));
    // The ops were written for the columns as they come in, and go on seeing those.
    Map<String, TableSchema> inputs =
        pipeline.decoding().hasOps() ? Map.of(table, start.input(table)) : Map.of();
    after = start.with(new Schemas(Map.of(table, altered), inputs, Map.of()));
    checkOpsFit(table, start);
  }

  private Schemas adopted(String table, Destination sink) {
    Delivered.read(log, pipeline.routes(), table); // Refuses a table of another log.
    Optional<Adoption> adoption =
        sink.columnsToAdopt(table).map(theirs -> Adoption.of(after.table(table), theirs));
    if (adoption.filter(found -> !found.keepsRows()).isPresent()) {
      throw new SkipprException(
          "Cannot alter "
              + sink.describe(table)
              + " yet: its columns differ from the saved schema. Run skipprd sync, which adopts them, and then this again. Nothing was changed.");
    }
    return adoption
        .map(found -> AdoptingSchemas.with(pipeline.decoding(), after, table, found.schema()))
        .orElse(after);
  }

  /** Nothing converts what comes out of the ops, so a merged column would just come back. */
  private void checkOpsFit(String table, Schemas start) {
    if (!pipeline.decoding().hasOps()
        || actions.get(table).stream().noneMatch(Alteration.Merge.class::isInstance)) {
      return;
    }
    OpsSchemas ops = new OpsSchemas(pipeline.decoding());
    if (ops.check(after, unused -> false).table(table).lastId()
        > ops.check(start, unused -> false).table(table).lastId()) {
      throw new SkipprException(
          "Cannot alter "
              + pipeline.name()
              + "."
              + table
              + ": the ops still give the merged column, and the other cannot take its values as they are."
              + " First change the ops, with cast, derive or project, so that only the other comes out. Nothing was changed.");
    }
  }
}
