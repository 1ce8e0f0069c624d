package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Connection;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.Managed;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Declaration;
import dev.skipprflink.job.schema.SchemaDocument;
import dev.skipprflink.job.schema.SchemaJson;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.SchemaFiles;
import dev.skipprflink.submitter.output.JsonText;
import dev.skipprflink.submitter.output.OutputFile;
import dev.skipprflink.submitter.run.SchemaApplication;
import dev.skipprflink.submitter.run.SchemaSink;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipeline's saved schema to and from JSON, for {@code metadata} and for SQL. */
record SavedSchemas(Invocation invocation) implements SchemaFiles {
  private static final Logger LOG = LoggerFactory.getLogger(SavedSchemas.class);
  private static final int MAX_BYTES = 64 << 20;

  /** By namespace, the fields that its records are read with. */
  static Map<String, TableSchema> read(Pipeline pipeline) {
    Schemas schemas = Log.open(pipeline.log()).schemas();
    Map<String, TableSchema> tables = new LinkedHashMap<>();
    pipeline
        .decoding()
        .namespaces(schemas)
        .forEach(table -> tables.put(table, pipeline.decoding().readSchema(schemas, table)));
    return tables;
  }

  static Map<String, Object> document(Pipeline pipeline, Map<String, TableSchema> tables) {
    List<Object> namespaces = new ArrayList<>();
    tables.forEach(
        (table, schema) -> {
          Map<String, Object> namespace = new LinkedHashMap<>(Map.of("namespace", table));
          namespace.put("fields", SchemaJson.show(schema.columns()));
          namespaces.add(namespace);
        });
    Map<String, Object> document = new LinkedHashMap<>(Map.of("pipeline", pipeline.name()));
    document.put("namespaces", namespaces);
    return document;
  }

  @Override
  public List<String> dump(Pipeline pipeline, Optional<String> namespace, String file) {
    Map<String, TableSchema> tables = read(pipeline);
    if (tables.isEmpty()) {
      throw Managed.notFound(pipeline);
    }
    if (namespace.isPresent()) {
      String table = TableNames.rows(namespace.get());
      if (!tables.containsKey(table)) {
        throw new SkipprException(
            "Pipeline '"
                + pipeline.name()
                + "' has no namespace '"
                + namespace.get()
                + "'. It has: "
                + String.join(", ", tables.keySet())
                + ".");
      }
      tables.keySet().retainAll(List.of(table));
    }
    byte[] text = (JsonText.of(document(pipeline, tables)) + "\n").getBytes(StandardCharsets.UTF_8);
    try {
      OutputFile.write(invocation.shell().workingDirectory().resolve(file), out -> out.write(text));
    } catch (InvalidPathException e) {
      throw new SkipprException("Cannot write '" + file + "': " + e.getReason() + ".", e);
    }
    return List.copyOf(tables.keySet());
  }

  @Override
  public List<String> load(String file, Pipeline pipeline) {
    String text = text(file, false);
    Map<String, List<Declaration>> tables;
    try {
      tables = SchemaDocument.parse(text);
    } catch (SkipprException e) {
      throw new SkipprException("Cannot load '" + file + "': " + e.getMessage(), e);
    }
    apply(pipeline, tables).forEach(note -> LOG.warn("{}", note));
    return List.copyOf(tables.keySet());
  }

  /** Returns the notes for the user. */
  List<String> apply(Pipeline pipeline, Map<String, List<Declaration>> tables) {
    List<String> notes = new ArrayList<>(SchemaApplication.apply(pipeline, tables));
    if (invocation
        .config()
        .pipeline(pipeline.name())
        .sink()
        .filter(Connection::linksSchemaSink)
        .isPresent()) {
      tables.keySet().forEach(table -> SchemaSink.update(pipeline, table).ifPresent(notes::add));
    }
    return notes;
  }

  String text(String name, boolean isStandardInput) {
    String failed = "failed to read schema file '" + name + "': ";
    try (InputStream in =
        isStandardInput
            ? invocation.shell().streams().input()
            : Files.newInputStream(invocation.shell().workingDirectory().resolve(name))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new SkipprException(failed + "it is larger than the limit of 64 MiB");
      }
      return TextFile.textOf(bytes);
    } catch (NoSuchFileException e) {
      throw new SkipprException(failed + "there is no such file", e);
    } catch (AccessDeniedException e) {
      throw new SkipprException(failed + "permission denied", e);
    } catch (IOException | SyntaxException | InvalidPathException e) {
      throw new SkipprException(failed + e.getMessage(), e);
    }
  }
}
