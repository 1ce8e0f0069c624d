package dev.skipprflink.sql.dialect;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Cuts a wide table down to the columns that a query can mean, before Flink sees it. Flink's time
 * to plan grows with the square of a row's width, however few of its fields are read.
 */
public final class UsedColumns {
  /** Up to this width Flink is quick, and a record is left as it is. */
  private static final int NARROW = 100;

  /** Past this width planning takes minutes. */
  private static final int MAX_WIDTH = 1_000;

  private static final Set<String> BEFORE_WILDCARD = Set.of("SELECT", "DISTINCT", "ALL", ",", ".");

  private final Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> usedWhole = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final boolean usesUnnamed;

  UsedColumns(Outline outline) {
    List<Token> tokens = outline.tokens();
    boolean unnamed =
        outline.tables().stream().anyMatch(table -> renamesColumns(tokens, table.end()));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.isName()) {
        named.add(token.text());
        if (!Token.at(tokens, afterSubscripts(tokens, i + 1)).is(".")) {
          usedWhole.add(token.text());
        }
      }
      unnamed |= token.is("*") && BEFORE_WILDCARD.contains(Token.at(tokens, i - 1).syntax());
      unnamed |= (token.is("NATURAL") || token.is("TABLE")) && !outline.isName(i);
    }
    usesUnnamed = unnamed;
  }

  /** False only if the query is sure to read nothing of a top-level column with this name. */
  public boolean mayRead(String column) {
    return usesUnnamed || named.contains(column);
  }

  /** The schema to plan with. Refuses one that is still too wide. */
  public TableSchema of(TableSchema schema) {
    return schema.with(keep(schema.columns(), usesUnnamed));
  }

  private List<Column> keep(List<Column> fields, boolean all) {
    List<Column> kept = fields;
    if (!all && fields.size() > NARROW) {
      kept = fields.stream().filter(field -> named.contains(field.name())).toList();
      if (kept.isEmpty()) {
        return List.of(firstLeafOf(fields.get(0)));
      }
    }
    if (kept.size() > MAX_WIDTH) {
      throw new SkipprException(
          String.format(
              Locale.ROOT,
              "A query can read up to %,d columns of a table or fields of a record, and this one reads %,d."
                  + " Name the ones you need, or print them all with 'skipprd df'.",
              MAX_WIDTH,
              kept.size()));
    }
    return kept.stream()
        .map(
            field ->
                withChildren(
                    field, keep(field.children(), all || usedWhole.contains(field.name()))))
        .toList();
  }

  /** Steps over each {@code [1]}. Any other subscript leaves the array counted as used whole. */
  private static int afterSubscripts(List<Token> tokens, int index) {
    int after = index;
    while (Token.at(tokens, after).is("[") && Token.at(tokens, after + 2).is("]")) {
      after += 3;
    }
    return after;
  }

  /** Flink cannot scan a row without fields. */
  private static Column firstLeafOf(Column column) {
    return withChildren(
        column,
        column.form() == Adopted.Form.MAP
            ? column.children()
            : column.children().stream().limit(1).map(UsedColumns::firstLeafOf).toList());
  }

  private static Column withChildren(Column column, List<Column> children) {
    return column.withChildren(children);
  }

  /** As in {@code FROM parcels AS p (a, b)}, which names columns by their position. */
  private static boolean renamesColumns(List<Token> tokens, int afterTable) {
    int alias = Token.at(tokens, afterTable).is("AS") ? afterTable + 1 : afterTable;
    Token name = Token.at(tokens, alias);
    return name.isName()
        && !Words.isStructural(name.syntax())
        && Token.at(tokens, alias + 1).is("(");
  }
}
