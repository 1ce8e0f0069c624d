package dev.skipprflink.job.decode;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.decode.infer.DeclaredKeys;
import dev.skipprflink.job.decode.infer.SchemaMerge;
import dev.skipprflink.job.decode.infer.SourceTypes;
import dev.skipprflink.job.ops.OpsCompiler;
import dev.skipprflink.job.ops.OpsException;
import dev.skipprflink.job.ops.Program;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles a pipeline's ops for its namespaces, and gives the tables the columns that come out. */
public final class OpsSchemas {
  private final Decoding decoding;
  private final OpsCompiler compiler = OpsCompiler.load();
  private Map<String, TableSchema> seenInputs;
  private List<Column> everywhere;

  public OpsSchemas(Decoding decoding) {
    this.decoding = decoding;
  }

  /**
   * The schemas with the ops' columns added to every table.
   *
   * @param isUnused whether a table has never had rows, so that it need not keep earlier ops'
   *     columns
   * @throws SkipprException if an op cannot compile, or names a column that no namespace has
   */
  public Schemas check(Schemas schemas, Predicate<String> isUnused) {
    Map<String, TableSchema> inputs = new HashMap<>();
    Map<String, TableSchema> tables = new HashMap<>();
    Set<String> skippedEverywhere = null;
    try {
      compiler.check(decoding.transform().ops());
    } catch (OpsException e) {
      throw new SkipprException(e.getMessage(), e);
    }
    for (String table : decoding.namespaces(schemas)) {
      if (schemas.input(table).columns().isEmpty()) {
        continue;
      }
      try {
        Program program = compile(OpsInput.of(schemas.input(table), Set.of()), schemas);
        inputs.put(table, schemas.input(table));
        tables.put(table, withOutput(schemas.table(table), program.output(), isUnused.test(table)));
        if (skippedEverywhere == null) {
          skippedEverywhere = new LinkedHashSet<>(program.skipped());
        }
        skippedEverywhere.retainAll(program.skipped());
      } catch (OpsException e) {
        throw refusal(e.getMessage(), table, e);
      }
    }
    if (skippedEverywhere != null && !skippedEverywhere.isEmpty()) {
      throw refusal(skippedEverywhere.iterator().next(), Collections.min(inputs.keySet()), null);
    }
    return schemas.with(new Schemas(tables, inputs, Map.of()));
  }

  /**
   * The schemas, where a table has what the ops now make of a source's table.
   *
   * @param emptied whether all its rows go
   */
  Schemas follow(Schemas schemas, String table, boolean emptied) {
    TableSchema input = schemas.input(table);
    List<Column> output;
    try {
      output = compile(OpsInput.of(input, Set.of()), schemas).output();
    } catch (OpsException e) {
      return schemas; // The check reports it, or else each record does.
    }
    List<Column> types = DeclaredKeys.redirect(AdoptedOutput.declare(output), schemas.table(table));
    TableSchema followed =
        emptied
            ? SourceTypes.retype(schemas.table(table), types)
            : SourceTypes.widen(schemas.table(table), types);
    return schemas.with(
        new Schemas(
            Map.of(table, withOutput(followed, output, false)), Map.of(table, input), Map.of()));
  }

  private static TableSchema withOutput(TableSchema saved, List<Column> output, boolean unused) {
    if (saved.hasAdoptedColumns()) {
      return SchemaMerge.withDeclared(saved, AdoptedOutput.declare(output), List.of());
    }
    SchemaMerge.Merged merged = SchemaMerge.withOutput(saved, output);
    if (unused
        && !saved.alterations().touchColumns()
        && !merged.targets().equals(saved.columns())) {
      return SchemaMerge.withOutput(saved.with(List.of()), output).schema();
    }
    SchemaLog.newSiblings(saved, merged.schema());
    return merged.schema();
  }

  private static SkipprException refusal(String message, String table, Throwable cause) {
    return new SkipprException(
        message
            + "\nThat is by the columns of namespace '"
            + table
            + "' so far. If the source has others, run 'skipprd discover', or declare them with 'skipprd metadata apply'.",
        cause);
  }

  Program compile(TableSchema input, Schemas schemas) throws OpsException {
    if (!schemas.inputs().equals(seenInputs)) {
      Map<String, Column> byName = new LinkedHashMap<>();
      for (String namespace : decoding.namespaces(schemas)) {
        OpsInput.of(schemas.input(namespace), Set.of())
            .columns()
            .forEach(column -> byName.merge(column.name(), column.plain(), OpsSchemas::union));
      }
      seenInputs = schemas.inputs();
      everywhere = List.copyOf(byName.values());
    }
    Set<String> own = input.columns().stream().map(Column::name).collect(Collectors.toSet());
    return compiler.compile(
        decoding.transform().ops(),
        new TableSchema(input.columns().stream().map(Column::plain).toList(), input.lastId()),
        everywhere.stream()
            .filter(
                column -> !own.contains(column.name()) || column.kind() == ColumnType.Kind.RECORD)
            .toList());
  }

  /** The first, with the fields that only the second has, if both are records. */
  private static Column union(Column first, Column second) {
    if (first.kind() != ColumnType.Kind.RECORD || second.kind() != ColumnType.Kind.RECORD) {
      return first;
    }
    Map<String, Column> fields = new LinkedHashMap<>();
    Stream.concat(first.children().stream(), second.children().stream())
        .forEach(field -> fields.merge(field.name(), field, OpsSchemas::union));
    return new Column(
        first.id(), first.name(), first.source(), first.type(), List.copyOf(fields.values()));
  }
}
