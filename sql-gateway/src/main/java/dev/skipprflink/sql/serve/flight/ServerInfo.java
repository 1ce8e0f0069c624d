package dev.skipprflink.sql.serve.flight;

import static org.apache.arrow.flight.sql.util.SqlInfoOptionsUtils.createBitmaskFromEnums;

import com.google.protobuf.ProtocolMessageEnum;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlNullOrdering;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlOuterJoinsSupportLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedCaseSensitivity;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedGroupBy;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedResultSetType;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedSubqueries;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedTransaction;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedUnions;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlTransactionIsolationLevel;

/**
 * What the server says of itself and its SQL. The JDBC driver fails on any answer that is missing,
 * and Arrow's own builder on a question that it has no answer to.
 */
final class ServerInfo {
  private final NavigableMap<Integer, Object> answers = new TreeMap<>();

  ServerInfo(String version) {
    answer("skipprd", SqlInfo.FLIGHT_SQL_SERVER_NAME);
    answer(version, SqlInfo.FLIGHT_SQL_SERVER_VERSION);
    answer(
        SqlSupportedTransaction.SQL_SUPPORTED_TRANSACTION_NONE_VALUE,
        SqlInfo.FLIGHT_SQL_SERVER_TRANSACTION);
    features();
    names();
    grammar();
    limits();
  }

  /** All of them, if none is asked for. */
  List<List<Object>> rows(List<Integer> wanted) {
    return answers.entrySet().stream()
        .filter(answer -> wanted.isEmpty() || wanted.contains(answer.getKey()))
        .map(answer -> List.of(answer.getKey(), answer.getValue()))
        .toList();
  }

  private void features() {
    answer(
        true,
        SqlInfo.FLIGHT_SQL_SERVER_READ_ONLY,
        SqlInfo.FLIGHT_SQL_SERVER_SQL,
        SqlInfo.FLIGHT_SQL_SERVER_CANCEL,
        SqlInfo.SQL_ALL_TABLES_ARE_SELECTABLE,
        SqlInfo.SQL_SUPPORTS_COLUMN_ALIASING,
        SqlInfo.SQL_NULL_PLUS_NULL_IS_NULL,
        SqlInfo.SQL_SUPPORTS_TABLE_CORRELATION_NAMES,
        SqlInfo.SQL_SUPPORTS_EXPRESSIONS_IN_ORDER_BY,
        SqlInfo.SQL_SUPPORTS_ORDER_BY_UNRELATED,
        SqlInfo.SQL_SUPPORTS_LIKE_ESCAPE_CLAUSE,
        SqlInfo.SQL_CORRELATED_SUBQUERIES_SUPPORTED,
        SqlInfo.SQL_CATALOG_AT_START);
    answer(
        false,
        SqlInfo.FLIGHT_SQL_SERVER_SUBSTRAIT,
        SqlInfo.FLIGHT_SQL_SERVER_BULK_INGESTION,
        SqlInfo.SQL_DDL_CATALOG,
        SqlInfo.SQL_DDL_SCHEMA,
        SqlInfo.SQL_DDL_TABLE,
        SqlInfo.SQL_SUPPORTS_DIFFERENT_TABLE_CORRELATION_NAMES,
        SqlInfo.SQL_SUPPORTS_NON_NULLABLE_COLUMNS,
        SqlInfo.SQL_SUPPORTS_INTEGRITY_ENHANCEMENT_FACILITY,
        SqlInfo.SQL_SELECT_FOR_UPDATE_SUPPORTED,
        SqlInfo.SQL_STORED_PROCEDURES_SUPPORTED,
        SqlInfo.SQL_MAX_ROW_SIZE_INCLUDES_BLOBS,
        SqlInfo.SQL_TRANSACTIONS_SUPPORTED,
        SqlInfo.SQL_DATA_DEFINITION_CAUSES_TRANSACTION_COMMIT,
        SqlInfo.SQL_DATA_DEFINITIONS_IN_TRANSACTIONS_IGNORED,
        SqlInfo.SQL_BATCH_UPDATES_SUPPORTED,
        SqlInfo.SQL_SAVEPOINTS_SUPPORTED,
        SqlInfo.SQL_NAMED_PARAMETERS_SUPPORTED,
        SqlInfo.SQL_LOCATORS_UPDATE_COPY,
        SqlInfo.SQL_STORED_FUNCTIONS_USING_CALL_SYNTAX_SUPPORTED);
    answer(0L, SqlInfo.SQL_DEFAULT_TRANSACTION_ISOLATION);
    answer(
        bits(SqlTransactionIsolationLevel.SQL_TRANSACTION_NONE),
        SqlInfo.SQL_SUPPORTED_TRANSACTIONS_ISOLATION_LEVELS);
    answer(
        bits(SqlSupportedResultSetType.SQL_RESULT_SET_TYPE_FORWARD_ONLY),
        SqlInfo.SQL_SUPPORTED_RESULT_SET_TYPES);
  }

  private void names() {
    answer("\"", SqlInfo.SQL_IDENTIFIER_QUOTE_CHAR);
    answer(String.valueOf(LikePattern.ESCAPE), SqlInfo.SQL_SEARCH_STRING_ESCAPE);
    answer("", SqlInfo.SQL_EXTRA_NAME_CHARACTERS);
    answer("catalog", SqlInfo.SQL_CATALOG_TERM);
    answer("namespace", SqlInfo.SQL_SCHEMA_TERM);
    answer("procedure", SqlInfo.SQL_PROCEDURE_TERM);
    answer(
        (long) SqlSupportedCaseSensitivity.SQL_CASE_SENSITIVITY_CASE_INSENSITIVE_VALUE,
        SqlInfo.SQL_IDENTIFIER_CASE,
        SqlInfo.SQL_QUOTED_IDENTIFIER_CASE);
  }

  private void grammar() {
    answer((long) SqlNullOrdering.SQL_NULLS_SORTED_LOW_VALUE, SqlInfo.SQL_NULL_ORDERING);
    answer(
        bits(
            SqlSupportedGroupBy.SQL_GROUP_BY_UNRELATED,
            SqlSupportedGroupBy.SQL_GROUP_BY_BEYOND_SELECT),
        SqlInfo.SQL_SUPPORTED_GROUP_BY);
    answer(
        bits(
            SqlOuterJoinsSupportLevel.SQL_LIMITED_OUTER_JOINS,
            SqlOuterJoinsSupportLevel.SQL_FULL_OUTER_JOINS),
        SqlInfo.SQL_OUTER_JOINS_SUPPORT_LEVEL);
    answer(
        bits(
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_COMPARISONS,
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_EXISTS,
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_INS),
        SqlInfo.SQL_SUPPORTED_SUBQUERIES);
    answer(
        bits(SqlSupportedUnions.SQL_UNION, SqlSupportedUnions.SQL_UNION_ALL),
        SqlInfo.SQL_SUPPORTED_UNIONS);
    // The levels of ODBC and SQL-92 all ask for statements that write.
    answer(
        bits(),
        SqlInfo.SQL_SUPPORTED_GRAMMAR,
        SqlInfo.SQL_ANSI92_SUPPORTED_LEVEL,
        SqlInfo.SQL_SCHEMAS_SUPPORTED_ACTIONS,
        SqlInfo.SQL_CATALOGS_SUPPORTED_ACTIONS,
        SqlInfo.SQL_SUPPORTED_POSITIONED_COMMANDS);
    // No word needs quotes as a name, and the others are of ODBC's {fn ...}, which is not promised.
    answer(
        List.of(),
        SqlInfo.SQL_KEYWORDS,
        SqlInfo.SQL_NUMERIC_FUNCTIONS,
        SqlInfo.SQL_STRING_FUNCTIONS,
        SqlInfo.SQL_SYSTEM_FUNCTIONS,
        SqlInfo.SQL_DATETIME_FUNCTIONS);
    answer(Map.of(), SqlInfo.SQL_SUPPORTS_CONVERT);
  }

  /** Zero stands for no limit, or none that is known. */
  private void limits() {
    answer((long) ReadOnlySql.MAX_LENGTH, SqlInfo.SQL_MAX_STATEMENT_LENGTH);
    answer(0L, SqlInfo.SQL_DB_SCHEMA_NAME_LENGTH);
    for (SqlInfo question : SqlInfo.values()) {
      if (question.name().startsWith("SQL_MAX_")) {
        answers.putIfAbsent(question.getNumber(), 0L);
      }
    }
  }

  private void answer(Object value, SqlInfo... questions) {
    for (SqlInfo question : questions) {
      answers.put(question.getNumber(), value);
    }
  }

  private static int bits(ProtocolMessageEnum... options) {
    return (int) createBitmaskFromEnums(options);
  }
}
