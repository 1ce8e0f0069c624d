package dev.skipprflink.sql.dialect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A query as the user typed it. */
public final class Query {
  /** Knows the stored tables. */
  public interface Tables {
    /** The table that a dotted name means. Throws if there is none. */
    TableName resolve(List<String> typed);

    /** The fields at any depth, as dotted paths, of the tables that were resolved. */
    List<String> fieldPaths();

    /** Whether those tables have fields of this name, at any depth, and all are timestamps. */
    boolean isTimestamp(String name);
  }

  private final String sql;
  private final List<Token> tokens;

  Query(String sql, List<Token> tokens) {
    this.sql = sql;
    RowLimits.check(sql, tokens);
    this.tokens = Spellings.asFlink(tokens);
  }

  /** Resolves the query's tables, and spells it for Flink's parser. */
  public FlinkQuery translate(Tables tables) {
    // The tables come first, because their columns decide how some words are read.
    resolve(new Outline(tokens, word -> false), tables);
    FieldNames fields = new FieldNames(tables.fieldPaths());
    List<Token> timed = new IsoTimes(tokens, tables::isTimestamp).asFlink();
    List<Token> expanded = new GroupKeys(new Outline(timed, fields::contains), fields).expand();
    Outline outline = new Outline(expanded, fields::contains);
    return new FlinkQuery(sql, outline, resolve(outline, tables), fields);
  }

  private static Map<Outline.Range, TableName> resolve(Outline outline, Tables tables) {
    Map<Outline.Range, TableName> resolved = new HashMap<>();
    for (Outline.Range range : outline.tables()) {
      resolved.put(range, tables.resolve(outline.nameAt(range)));
    }
    return resolved;
  }
}
