package dev.skipprflink.sql.dialect;

import dev.skipprflink.job.schema.Alteration;
import java.util.List;
import java.util.Optional;

/** A statement that can run. Telling which kind it is loads nothing of Flink. */
public sealed interface Statement {
  record Select(Query query) implements Statement {}

  record Follow(StreamQuery stream) implements Statement {}

  record Explain(Query query) implements Statement {}

  record Describe(List<String> table) implements Statement {}

  record ShowTables(Optional<String> pipeline) implements Statement {}

  record ShowPipeline(String pipeline) implements Statement {}

  record ShowStats(String pipeline, Optional<String> namespace) implements Statement {}

  record ShowDocs() implements Statement {}

  record DumpSchema(String pipeline, Optional<String> namespace, String file)
      implements Statement {}

  record LoadSchema(String file, String pipeline) implements Statement {}

  /** One that changes a pipeline or its tables. */
  sealed interface Change extends Statement {}

  record ResetPipeline(String pipeline) implements Change {}

  record SwitchPipeline(String pipeline, boolean enabled) implements Change {}

  record DropPipeline(String pipeline) implements Change {}

  record DropSchema(String pipeline, Optional<String> namespace) implements Change {}

  record DropTable(List<String> table, boolean ifExists) implements Change {}

  record DropDatabase(List<String> name, boolean ifExists) implements Change {}

  record Alter(String pipeline, Optional<String> namespace, Alteration action) implements Change {}

  record ShowAggregates(String pipeline) implements Statement {}

  /** Refuses every other kind of statement. */
  static Statement parse(String sql) {
    return new StatementParser(sql).parse();
  }
}
