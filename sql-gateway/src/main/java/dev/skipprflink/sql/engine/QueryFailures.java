package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.RootCause;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.StreamQuery;
import dev.skipprflink.sql.dialect.Suggestion;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.flink.util.ExceptionUtils;

/** Words a failure of the parser, the planner or the job as one message. */
final class QueryFailures {
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile("(?:Column|Table|Unknown field|Unknown identifier) '(.*?)'(?: not found.*)?");
  private static final int MAX_FIELDS_LISTED = 50;
  private static final int MAX_REASON_LENGTH = 400;

  private QueryFailures() {}

  static SkipprException explain(Throwable failure, FlinkQuery query) {
    return JobFailures.explain(failure)
        .orElseGet(() -> new SkipprException(message(failure, query), failure));
  }

  private static String message(Throwable failure, FlinkQuery query) {
    if (ExceptionUtils.findThrowable(failure, QueryFailures::isOverflow).isPresent()) {
      return "The query is nested too deeply, or has too long a chain of conditions. Simplify it.";
    }
    if (ExceptionUtils.findThrowable(failure, OutOfMemoryError.class).isPresent()) {
      return "The query ran out of memory. Give Java more, for example with SKIPPRD_JAVA_OPTS=-Xmx4g.";
    }
    Optional<CalciteContextException> invalid =
        ExceptionUtils.findThrowable(failure, CalciteContextException.class);
    if (invalid.isPresent() && invalid.get().getPosLine() > 0) {
      String reason = reason(invalid.get());
      return "At "
          + query.place(invalid.get().getPosLine(), invalid.get().getPosColumn())
          + ": "
          + reason
          + "."
          + advice(reason, invalid.get(), query);
    }
    return ExceptionUtils.findThrowable(failure, SqlParseException.class)
        .filter(syntax -> syntax.getPos() != null)
        .map(syntax -> syntaxError(syntax, query))
        .orElseGet(() -> reason(failure) + ".");
  }

  /** Flink's parser trips over an error without a message, as an overflow is, and loses it. */
  private static boolean isOverflow(Throwable failure) {
    return failure instanceof StackOverflowError
        || (failure instanceof NullPointerException
            && Stream.of(failure.getStackTrace())
                .limit(1)
                .anyMatch(frame -> frame.getClassName().endsWith(".CalciteParser")));
  }

  private static String syntaxError(SqlParseException error, FlinkQuery query) {
    if (String.valueOf(error.getMessage()).contains("Encountered \"<EOF>\"")) {
      return "Syntax error: the statement ends too early, after "
          + query.place(error.getPos().getLineNum(), error.getPos().getColumnNum())
          + ".";
    }
    SqlAbstractParserImpl.Metadata grammar = SqlParser.create("", QueryPlan.PARSER).getMetadata();
    return query.syntaxError(
        error.getPos().getLineNum(),
        error.getPos().getColumnNum(),
        word -> grammar.isKeyword(word) && !grammar.isNonReservedKeyword(word));
  }

  private static String advice(String reason, CalciteContextException at, FlinkQuery query) {
    List<String> fields = query.fieldPaths();
    Matcher unknown = UNKNOWN_NAME.matcher(reason);
    if (!unknown.matches() || fields.isEmpty()) {
      return "";
    }
    int unlisted = fields.size() - MAX_FIELDS_LISTED;
    return (query.isQuoted(at.getPosLine(), at.getPosColumn()) ? " Text takes single quotes." : "")
        + " The columns are: "
        + String.join(", ", fields.subList(0, Math.min(fields.size(), MAX_FIELDS_LISTED)))
        + (unlisted > 0 ? " and " + unlisted + " more." : ".")
        + Suggestion.ofField(unknown.group(1), fields);
  }

  /** The first line of the innermost message, without its full stop. */
  private static String reason(Throwable failure) {
    Throwable root = RootCause.of(failure);
    String line =
        Optional.ofNullable(root.getMessage())
            .flatMap(text -> text.strip().lines().findFirst())
            .orElse("");
    line = line.replaceFirst("[.:]? *(Supported (form\\(s\\)|signatures are):.*)?$", "");
    if (line.length() > MAX_REASON_LENGTH) {
      line = line.substring(0, MAX_REASON_LENGTH) + "..";
    }
    if (root instanceof ArithmeticException
        && line.matches("(?i).*(by zero|division undefined).*")) {
      return "Division by zero. Divide by NULLIF(value, 0) to get NULL instead";
    }
    if (line.startsWith("SingleValueAggFunction")) {
      return "A subquery that stands for one value returned more than one row";
    }
    if (line.startsWith("Not support limitEnd")) {
      return "An OFFSET needs a LIMIT here. Add one, such as LIMIT 1000000";
    }
    if (line.contains("not-null-enforcer")) {
      return "A value does not fit its type, as when a DECIMAL overflows 38 digits. Cast to DOUBLE first";
    }
    if (line.contains("doesn't support consuming")) {
      return StreamQuery.ROW_BY_ROW;
    }
    if (root instanceof DateTimeException) {
      return "Cannot read a date or time: "
          + line
          + ". Write it as '2031-03-09' or '2031-03-09 10:15:00', in UTC";
    }
    if (root instanceof NumberFormatException) {
      return "Cannot convert a value: " + line + ". TRY_CAST gives NULL instead";
    }
    return line.isEmpty()
        ? "Flink could not run the query (" + root.getClass().getSimpleName() + ")"
        : line;
  }
}
