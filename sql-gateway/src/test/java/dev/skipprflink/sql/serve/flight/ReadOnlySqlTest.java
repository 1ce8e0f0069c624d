package dev.skipprflink.sql.serve.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.dialect.StatementForm;
import java.util.List;
import java.util.Set;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightStatusCode;
import org.junit.jupiter.api.Test;

class ReadOnlySqlTest {
  @Test
  void ofTheDialectOnlyQueriesAndTwoListingsPass() {
    Set<String> passing = Set.of("SELECT", "EXPLAIN", "DESCRIBE", "SHOW TABLES");
    for (StatementForm form : StatementForm.all()) {
      if (passing.contains(form.words())) {
        assertThat(ReadOnlySql.parse(form.example())).isNotNull();
      } else {
        assertThat(refusal(form.example()).code()).isEqualTo(FlightStatusCode.UNAUTHORIZED);
      }
    }
  }

  @Test
  void whatWritesSetsOrLoadsAClassIsRefused() {
    for (String sql :
        List.of(
            "/* SELECT */ insert into a.b values (1)",
            "CREATE TABLE t (a INT) WITH ('connector' = 'filesystem', 'path' = 'rows')",
            "SET 'a' = 'b'",
            "ADD JAR 'a.jar'",
            "\"SELECT\" 1",
            "SELECT CAST(NULL AS raw /* */ ('a.B', ''))",
            "SELECT NULL::RAW('a.B', '')",
            "SELECT CAST(ROW(1) AS STRUCTURED<'a.B', c INT>)",
            "SELECT `object_of`('a.B')")) {
      assertThat(refusal(sql).code()).as(sql).isEqualTo(FlightStatusCode.UNAUTHORIZED);
    }
    assertThat(refusal("drop table a.b").description())
        .isEqualTo(
            "Flight SQL is read-only, and cannot run a statement that starts with DROP. Only these run: SELECT, EXPLAIN, DESCRIBE, SHOW TABLES.");
    assertThat(refusal("SELECT 1; DROP TABLE a.b").description()).startsWith("Run one statement");
    assertThat(refusal("EXPLAIN INSERT INTO a.b VALUES (1)").description())
        .startsWith("EXPLAIN must be followed by a query");
    assertThat(ReadOnlySql.parse("SELECT raw, '?' FROM raw.raw WHERE \"structured\" < 1;"))
        .isInstanceOf(Statement.Select.class);
  }

  @Test
  void emptyLongAndParameterizedStatementsAreExplained() {
    assertThat(refusal(" ; -- nothing").description()).startsWith("The statement is empty.");
    assertThat(refusal("SELECT 1" + " ".repeat(1 << 20)).description())
        .isEqualTo("A statement may have 1,048,576 characters, and this one has 1,048,584.");
    assertThat(refusal("SELECT ?").code()).isEqualTo(FlightStatusCode.UNIMPLEMENTED);
  }

  private static CallStatus refusal(String sql) {
    Throwable failure = catchThrowable(() -> ReadOnlySql.parse(sql));
    assertThat(failure).as(sql).isNotNull();
    return Statuses.explain(failure).status();
  }
}
