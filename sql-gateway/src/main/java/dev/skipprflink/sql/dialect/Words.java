package dev.skipprflink.sql.dialect;

import java.util.Set;

/** The parts of Flink's grammar that tell a name from syntax. All in upper case. */
final class Words {
  /** Between two operands, or before a clause's first: an operand comes next. */
  static final Set<String> BEFORE_OPERAND =
      words(
          "SELECT WHERE HAVING QUALIFY ON BY AND OR WHEN THEN ELSE BETWEEN LIKE ESCAPE IN FROM FOR PLACING VALUE VALUES");

  /** These may stand where an operand is due, and the operand is then still to come. */
  static final Set<String> PREFIXES =
      words("WITH TABLE SELECT DISTINCT ALL NOT CASE BOTH LEADING TRAILING SYMMETRIC ASYMMETRIC");

  /** These follow a whole operand, and cannot follow a prefix. */
  static final Set<String> ONLY_AFTER_OPERAND =
      words(", ) ] = < > ! / % | FROM AS IS IN AND OR ASC DESC THEN");

  static final Set<String> AFTER_OPERAND =
      words(
          "+ - * [ NOT BETWEEN LIKE SIMILAR ESCAPE WHEN ELSE END NULLS TO FOR PLACING VALUE WHERE"
              + " HAVING QUALIFY WINDOW LIMIT OFFSET FETCH UNION INTERSECT EXCEPT ON USING JOIN LEFT"
              + " RIGHT FULL INNER CROSS NATURAL ROWS RANGE");

  /** These end a select list or a list of tables. */
  static final Set<String> CLAUSES =
      words("WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT");

  static final Set<String> LITERALS = words("NULL TRUE FALSE");

  /** Values that need no parentheses. A column of the same name hides them. */
  static final Set<String> CONSTANTS =
      words(
          "UNKNOWN DEFAULT PI LOCALTIME LOCALTIMESTAMP CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP");

  /** With a bracket, these build a value. */
  static final Set<String> CONSTRUCTORS = words("ARRAY MAP MULTISET");

  /** The first word in the parentheses after these is syntax, such as a unit of time. */
  static final Set<String> SYNTAX_FIRST = words("EXTRACT TIMESTAMPADD TIMESTAMPDIFF OVER");

  static final Set<String> CASTS = words("CAST TRY_CAST");

  private static final Set<String> STRUCTURAL =
      words(
          "SELECT FROM WHERE HAVING GROUP ORDER BY LIMIT OFFSET JOIN ON AS AND OR NOT IS IN NULL LIKE BETWEEN"
              + " DISTINCT CASE WHEN THEN ELSE UNION WITH");

  private Words() {}

  /** Whether the word is so common as syntax that an error beside it does not suggest a name. */
  static boolean isStructural(String word) {
    return STRUCTURAL.contains(word);
  }

  private static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
