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
import dev.skipprflink.job.schema.InputNames;
import dev.skipprflink.job.schema.Migration;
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
  private final MigrationJournal journal;
  private final Migration row;
  private final Map<String, List<Alteration>> actions = new LinkedHashMap<>();
  private final Map<String, TableSchema> toLink = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private Schemas after;
  private boolean keptAZone;

  BatchPlan(Pipeline pipeline, Log log, Batch batch) {
    this.pipeline = pipeline;
    this.log = log;
    this.batch = batch;
    this.basis = log.schemas();
    this.after = basis;
    this.journal = new MigrationJournal(basis);
    this.row = journal.newRow(batch);
    boolean isKnown = journal.rows().stream().anyMatch(each -> each.id().equals(batch.id()));
    for (Batch.Step step : batch.steps()) {
      // A table that was dropped since does not hold up the others of its file.
      if (!isKnown || !basis.table(TableNames.rows(step.namespace())).columns().isEmpty()) {
        actions.computeIfAbsent(tableOf(step), table -> new ArrayList<>()).add(step.action());
      }
    }
    actions.keySet().forEach(this::plan);
  }

  /** The schemas that it holds for. */
  Schemas basis() {
    return basis;
  }

  Schemas changed() {
    return after.since(basis);
  }

  /** The destination's tables that change, each with the schema that it has until then. */
  Map<String, TableSchema> toLink() {
    return toLink;
  }

  List<String> notes() {
    return notes;
  }

  boolean keptAZone() {
    return keptAZone;
  }

  private String tableOf(Batch.Step step) {
    if (TableNames.rows(step.namespace()).equals(pipeline.deadletterTable())) {
      throw new SkipprException("The columns of the deadletters are fixed, and cannot be altered.");
    }
    if (basis.table(TableNames.rows(step.namespace())).wasForgotten()) {
      throw new SkipprException(
          "The schema of "
              + pipeline.name()
              + "."
              + step.namespace()
              + " was dropped. Run skipprd sync or skipprd discover first, or leave this statement out.");
    }
    return Managed.table(
        pipeline,
        step.namespace(),
        pipeline.decoding().namespaces(basis).stream()
            .filter(table -> !basis.table(table).columns().isEmpty())
            .toList());
  }

  private void plan(String table) {
    boolean journalled = journal.has(table, batch);
    if (batch.kind() == (journalled ? Batch.Kind.UP : Batch.Kind.DOWN)) {
      return;
    }
    Optional<Destination> sink = pipeline.routes().of(table);
    Optional<TableSchema> stored = sink.flatMap(found -> found.schema(table));
    Schemas start = stored.isPresent() ? adopted(table, sink.orElseThrow()) : after;
    TableSchema before = start.table(table);
    int revision = Math.max(before.revision(), stored.map(TableSchema::revision).orElse(0)) + 1;
    TableSchema changed =
        alter(table, before, revision, journalled && batch.kind() == Batch.Kind.QUERY);
    if (changed.equals(before) && batch.kind() == Batch.Kind.QUERY) {
      return;
    }
    TableSchema altered =
        changed.with(
            changed
                .alterations()
                .revised(revision)
                .journalling(row, batch.kind() == Batch.Kind.DOWN));
    sink.ifPresent(found -> found.checkAlteration(table, before, altered));
    stored.ifPresent(exists -> toLink.put(table, before));
    Map<String, TableSchema> inputs =
        pipeline.decoding().hasOps()
            ? Map.of(table, InputNames.follow(start.input(table), altered))
            : Map.of();
    after = start.with(new Schemas(Map.of(table, altered), inputs, Map.of()));
    checkOpsFit(table, start);
    noteNamespaceFields(before, altered);
  }

  private TableSchema alter(String table, TableSchema before, int revision, boolean repeated) {
    SchemaAlteration alteration =
        new SchemaAlteration(
            pipeline.name() + "." + table,
            before,
            log.state().table(table).key(),
            pipeline.decoding().hasOps(),
            revision);
    for (Alteration action : actions.get(table)) {
      String column = "'" + String.join(".", action.column()) + "'";
      if (batch.kind() == Batch.Kind.DOWN && alteration.narrows(action)) {
        notes.add(column + " keeps its wider type, since stored values cannot be narrowed.");
      } else if (!repeated || alteration.wasUndone(action)) {
        alteration.apply(action);
      } else if (alteration.finds(action) && !(action instanceof Alteration.Widen)) {
        notes.add(
            "This statement was applied before, to a column that then had the name "
                + column
                + ". To apply it to the one that has that name now, put it in a migration file.");
      }
    }
    notes.addAll(alteration.notes());
    keptAZone |= alteration.keptAZone();
    return alteration.schema();
  }

  /** They are read before it is known which table a record is for. */
  private void noteNamespaceFields(TableSchema before, TableSchema altered) {
    Map<Integer, String> now = altered.fieldPaths();
    before
        .fieldPaths()
        .forEach(
            (id, path) -> {
              if (pipeline.decoding().transform().namespaceFields().contains(path)
                  && !now.getOrDefault(id, path).equals(path)) {
                notes.add(
                    "namespace_fields goes on reading the key '"
                        + path
                        + "'. Change it when the source starts to send '"
                        + now.get(id)
                        + "'.");
              }
            });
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
