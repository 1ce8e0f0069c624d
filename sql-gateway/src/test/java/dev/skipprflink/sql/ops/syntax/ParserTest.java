package dev.skipprflink.sql.ops.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ParserTest {
  private static final List<String> PIECES =
      List.of(
          ("a b.c \"q\" 'x' 1 2.5 1e9999 ( ) ( ) [ ] , . :: int decimal ' + - * / || = != ~* < NOT AND OR IS NULL IN BETWEEN ILIKE ESCAPE"
                  + " CASE WHEN THEN ELSE END CAST( AS trim( FROM extract( INTERVAL day ARRAY f( ; -- /*")
              .split(" ", -1));

  @Test
  void bindsOperatorsAsSqlDoes() {
    assertThat(shape("not a = 1 + 2 * b::int || 'x' or c is not null and d"))
        .isEqualTo("OR(NOT(=(a, ||(+(1, *(2, int(b))), x))), AND(NOT(IS NULL(c)), d))");
    assertThat(shape("a - b - -1 between 1 and 2 and c"))
        .isEqualTo("AND(BETWEEN(-(-(a, b), -1), 1, 2), c)");
    assertThat(shape("f(a)::text::date>=date")).isEqualTo(">=(date(string(f(a))), date)");
  }

  @Test
  void readsOrPointsIntoAnyText() {
    Random random = new Random(5);
    int parsed = 0;
    for (int round = 0; round < 5000; round++) {
      String text =
          Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
              .limit(random.nextInt(7))
              .collect(Collectors.joining(" "));
      try {
        assertThat(shape("(" + text + "\n)")).isEqualTo(shape(text));
        parsed++;
      } catch (Fault fault) {
        assertThat(fault.shownIn(text)).endsWith("^").hasLineCount(3);
      }
    }
    assertThat(parsed).isGreaterThan(100);
  }

  private static String shape(String text) {
    return shape(Parser.parse(text));
  }

  private static String shape(Expr expr) {
    if (expr instanceof Expr.Reference reference) {
      return String.join(".", reference.names());
    }
    if (expr instanceof Expr.Literal literal) {
      return String.valueOf(literal.value());
    }
    String head =
        expr instanceof Expr.Cast cast
            ? cast.type().toString()
            : expr instanceof Expr.Call call ? call.function() : ((Expr.Operation) expr).operator();
    return expr.operands().stream()
        .map(ParserTest::shape)
        .collect(Collectors.joining(", ", head + "(", ")"));
  }
}
