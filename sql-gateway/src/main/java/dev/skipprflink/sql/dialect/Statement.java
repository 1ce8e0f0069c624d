package dev.skipprflink.sql.dialect;

/** A statement that can run. Telling which kind it is loads nothing of Flink. */
public sealed interface Statement {
  record Select(Query query) implements Statement {}

  record Explain(Query query) implements Statement {}

  record ResetPipeline(String pipeline) implements Statement {}

  record ShowAggregates(String pipeline) implements Statement {}

  /** Refuses every other kind of statement. */
  static Statement parse(String sql) {
    return new StatementParser(sql).parse();
  }
}
