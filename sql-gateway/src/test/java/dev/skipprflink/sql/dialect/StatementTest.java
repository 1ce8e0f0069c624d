package dev.skipprflink.sql.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
  @Test
  void tellsTheKindsApart() {
    assertThat(Statement.parse("/* x */ (select 1);")).isInstanceOf(Statement.Select.class);
    assertThat(Statement.parse("explain plan for values 1")).isInstanceOf(Statement.Explain.class);
    assertThat(Statement.parse("reset pipeline \"a-\"\"b\";"))
        .isEqualTo(new Statement.ResetPipeline("a-\"b"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "; -- nothing | The statement is empty",
        "SCHEMA DUMP | Write SCHEMA DUMP <pipeline>",
        "SCHEMA DUMP p TO f | Write SCHEMA DUMP <pipeline>",
        "SCHEMA DUMP p. TO 'f' | Write SCHEMA DUMP <pipeline>",
        "SCHEMA DUMP a.b.c TO 'f' | Write SCHEMA DUMP <pipeline>",
        "LOAD SCHEMA '' INTO p | Write LOAD SCHEMA",
        "LOAD SCHEMA 'f' INTO north-hub | Write LOAD SCHEMA",
        "stream | STREAM needs a table",
        "STREAM 1 LIMIT 2 | STREAM needs a table",
        "STREAM a FROM t ORDER BY a | At line 1, column 17, near ORDER: STREAM shows each row",
        "STREAM DISTINCT a FROM t | At line 1, column 8, near DISTINCT",
        "STREAM a FROM t LIMIT 2 OFFSET 1 | At line 1, column 17, near LIMIT",
        "STREAM a FROM t LIMIT 1.5 | At line 1, column 17, near LIMIT",
        "STREAM a FROM t WHERE a IN (SELECT 1) | At line 1, column 29, near SELECT",
        "STREAM * FROM t JOIN u ON t.a = u.a | STREAM shows each row",
        "SHOW CATALOG FOR p | SHOW CATALOG is not supported yet",
        "SHOW STATS OF p | Write SHOW STATS FOR <pipeline>[.<namespace>]",
        "SHOW TABLES p | SHOW TABLES takes one name: SHOW TABLES [FROM <pipeline>]",
        "SHOW AGGREGATES OF p | SHOW AGGREGATES takes one name",
        "SHOW DOCS p | Write SHOW DOCS",
        "DESCRIBE | DESCRIBE takes one name",
        "DESCRIBE p. | DESCRIBE takes one name",
        "DESCRIBE north-hub | DESCRIBE takes one name",
        "INSERT INTO t VALUES (1) | Cannot run a statement that starts with INSERT",
        "create table t (a int) | Cannot run a statement that starts with create",
        "SET 'a' = 'b' | Cannot run a statement that starts with SET",
        "ADD JAR 'a.jar' | Cannot run a statement that starts with ADD",
        "RESET | Cannot run a statement that starts with RESET",
        "EXPLAIN INSERT INTO t VALUES (1) | EXPLAIN must be followed by a query",
        "RESET PIPELINE north-hub | RESET PIPELINE takes one name",
        "SELECT 1; DROP TABLE t | Run one statement at a time: another follows the ';' at line 1, column 9",
        "SELECT 'a | Syntax error at line 1, column 8: the quote ' is never closed",
        "SELECT 1 /* a | Syntax error at line 1, column 10: this comment is never closed",
        "SELECT 7 // 2 | Syntax error at line 1, column 10: '//' is not an operator",
      })
  void refuses(String sql, String message) {
    assertThatThrownBy(() -> Statement.parse(sql))
        .isInstanceOf(SkipprException.class)
        .hasMessageStartingWith(message);
  }
}
