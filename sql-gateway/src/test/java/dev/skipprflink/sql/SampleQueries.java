package dev.skipprflink.sql;

import dev.skipprflink.sql.SampleTables.Field;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random queries of {@link SampleTables}, which mean the same in DuckDB. */
final class SampleQueries {
  /**
   * Queries whose results have the same types, so that one job can run them all.
   *
   * @param ordered whether the order of rows counts. It then has one query.
   */
  record Batch(List<String> queries, boolean ordered) {}

  private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");
  private static final List<String> NESTED = List.of("r", "r.deep", "tags", "legs");

  private final Random random;

  SampleQueries(Random random) {
    this.random = random;
  }

  /** The kinds take turns, and ten batches have 152 queries. */
  Batch batch(int number) {
    List<SampleType> types = Stream.generate(() -> field().type()).limit(2).toList();
    String nested = pick(NESTED);
    return switch (number % 10) {
      case 1, 6 -> new Batch(several(10, () -> grouped(types)), false);
      case 2 -> new Batch(several(10, () -> top(types)), false);
      case 3 -> new Batch(several(10, () -> joined(types)), false);
      case 4, 9 -> new Batch(several(1, () -> top(types)), true);
      case 5 ->
          new Batch(
              several(
                  20, () -> "SELECT id, " + nested + ", " + condition("", 1) + " AS met" + from()),
              false);
      default -> new Batch(several(30, () -> "SELECT id, " + list("", types) + from()), false);
    };
  }

  private String grouped(List<SampleType> types) {
    String key = field(types.get(0)).path();
    // Flink has no least or greatest binary value.
    String value =
        field(types.get(1) == SampleType.BINARY ? SampleType.STRING : types.get(1)).path();
    return "SELECT %s AS k, count(*), count(%s), min(%s), max(%s), sum(w)%s GROUP BY %s%s"
        .formatted(
            key,
            field().path(),
            value,
            value,
            from(),
            key,
            pick(List.of("", " HAVING count(*) > 1")));
  }

  private String top(List<SampleType> types) {
    String order = pick(List.of(" ASC", " DESC")) + pick(List.of(" NULLS FIRST", " NULLS LAST"));
    String limit = " LIMIT " + (1 + random.nextInt(40)) + pick(List.of("", "", " OFFSET 3"));
    // Flink refuses to sort by a field of an array's element, unless it has an alias.
    String key = field().path().replace("legs[2].km", "c1");
    return "SELECT id, " + list("", types) + from() + " ORDER BY " + key + order + ", id" + limit;
  }

  private String joined(List<SampleType> types) {
    Field key = field();
    String on =
        random.nextBoolean()
            ? "x.id = y.id"
            : "x." + key.path() + " = y." + field(key.type()).path();
    return "SELECT x.id AS xid, y.id AS yid, %s FROM %s AS x %s %s AS y ON %s AND %s WHERE %s"
        .formatted(
            list("y.", types),
            pick(SampleTables.NAMES),
            pick(List.of("JOIN", "LEFT JOIN", "FULL JOIN")),
            pick(SampleTables.NAMES),
            on,
            condition("y.", 0),
            condition(pick(List.of("x.", "x.", "y.")), 1));
  }

  private String list(String table, List<SampleType> types) {
    return table
        + field(types.get(0)).path()
        + " AS c1, "
        + table
        + field(types.get(1)).path()
        + " AS c2";
  }

  private String from() {
    return " FROM " + pick(SampleTables.NAMES) + " WHERE " + condition("", random.nextInt(3));
  }

  private String condition(String table, int depth) {
    return condition(table, depth, field());
  }

  /** Its parts are often on one field, which the planner then merges into ranges. */
  private String condition(String table, int depth, Field field) {
    if (depth == 0) {
      return "(" + test(table, field) + ")";
    }
    return pick(List.of("(", "(", "(NOT ("))
        .transform(
            open ->
                open
                    + condition(table, depth - 1, field)
                    + pick(List.of(" AND ", " OR "))
                    + condition(
                        table, random.nextInt(depth), random.nextBoolean() ? field : field())
                    + (open.length() > 1 ? "))" : ")"));
  }

  private String test(String table, Field field) {
    String name = table + field.path();
    Supplier<String> literal = () -> pick(field.type().literals());
    Supplier<String> listed = () -> pick(field.type().listable());
    String not = pick(List.of(" ", " NOT "));
    return switch (random.nextInt(15)) {
      case 0 -> name + " IS" + not + "NULL";
      case 1, 2, 3 ->
          name
              + not
              + "IN ("
              + String.join(", ", several(1 + random.nextInt(4), listed))
              + pick(List.of(")", ")", ")", ", NULL)"));
      case 4, 5 -> name + not + "BETWEEN " + listed.get() + " AND " + listed.get();
      case 6 -> literal.get() + " " + pick(COMPARISONS) + " " + name;
      case 7 -> name + " " + pick(COMPARISONS) + " " + table + comparable(field).path();
      case 8 ->
          "("
              + name
              + " "
              + pick(COMPARISONS)
              + " "
              + literal.get()
              + ") IS"
              + not
              + pick(List.of("TRUE", "FALSE"));
      case 9 ->
          table
              + pick(
                  List.of(
                      "b",
                      "r IS NULL",
                      "r.deep IS NOT NULL",
                      "tags IS NULL",
                      "id < 20",
                      "id >= 40",
                      "s LIKE 'a%'"));
      case 10 -> name + " IS" + not + "DISTINCT FROM " + listed.get();
      default -> name + " " + pick(COMPARISONS) + " " + literal.get();
    };
  }

  private Field comparable(Field field) {
    return field.type().isNumber()
        ? pick(SampleTables.FIELDS.stream().filter(other -> other.type().isNumber()).toList())
        : field(field.type());
  }

  private Field field() {
    return pick(SampleTables.FIELDS);
  }

  private Field field(SampleType type) {
    return pick(SampleTables.FIELDS.stream().filter(field -> field.type() == type).toList());
  }

  private static List<String> several(int count, Supplier<String> text) {
    return Stream.generate(text).limit(count).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
