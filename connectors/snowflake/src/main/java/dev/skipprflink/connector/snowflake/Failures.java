package dev.skipprflink.connector.snowflake;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.warehouse.BusyException;
import dev.skipprflink.connector.warehouse.MissingException;
import dev.skipprflink.job.io.RootCause;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Words the driver's failures for the user, and tells those that may pass from those that will not.
 * None is kept as a cause, since those of an upload may quote its signed URL.
 *
 * @param start such as "Cannot read the table A in …"
 */
record Failures(String start, Login login) {
  private static final int NO_WAREHOUSE = 606;
  private static final int LOCK_NOT_GOT = 625;
  private static final int STATEMENT_TIMED_OUT = 630;
  private static final int NO_TIME_TRAVEL = 707;
  private static final int NO_PRIVILEGE = 3001;
  private static final int FILE_NOT_FOUND = 100112;
  private static final int WRONG_PASSWORD = 390100;
  private static final int WRONG_KEY = 390144;
  private static final Set<Integer> NOT_FOUND = Set.of(2003, 2043);
  private static final Set<Integer> WRONG_ROLE = Set.of(390186, 390189);

  /** Snowflake refuses a login with a code from here on. The driver's own codes are lower. */
  private static final int FIRST_LOGIN_CODE = 390000;

  /** The SQLSTATEs of the connection, the system, internal errors and cancelled statements. */
  private static final Pattern PASSING_STATE = Pattern.compile("(08|58|XX)...|57014");

  SkipprException ofLogin(SQLException failure) {
    int code = failure.getErrorCode();
    if (code == WRONG_PASSWORD) {
      return new SkipprException(worded(failure, "Check user and password"));
    } else if (code == WRONG_KEY) {
      return new SkipprException(
          worded(
              failure,
              "Check account and user, that the user's RSA_PUBLIC_KEY is that of private_key_path, and this machine's clock"));
    } else if (WRONG_ROLE.contains(code)) {
      return new SkipprException(worded(failure, "Check role, and that it is granted to the user"));
    } else if (code >= FIRST_LOGIN_CODE) {
      return new SkipprException(worded(failure, "Check the user's sign-in in Snowflake"));
    }
    return new TransientException(
        worded(
            failure,
            "Check account, and that "
                + login.url()
                + " can be reached. Then run the command again; nothing committed is lost"));
  }

  SkipprException of(SQLException failure) {
    int code = failure.getErrorCode();
    if (NOT_FOUND.contains(code)) {
      return new MissingException(worded(failure, "Create it, or grant the role the use of it"));
    }
    return switch (code) {
      case LOCK_NOT_GOT ->
          new BusyException(
              worded(
                  failure, "End the transaction that holds the table, then run the command again"));
      case FILE_NOT_FOUND ->
          new TransientException(
              start
                  + ": its staged rows are gone. Run the command again; they are still in the log.");
      case NO_PRIVILEGE ->
          new SkipprException(worded(failure, "Grant that to the role, or set another role"));
      case NO_WAREHOUSE ->
          new SkipprException(
              start
                  + ": the warehouse "
                  + login.warehouse()
                  + " cannot be used. Check its name, that the role has USAGE on it, and that it resumes by itself.");
      case NO_TIME_TRAVEL ->
          new SkipprException(
              worded(failure, "Set the schema's DATA_RETENTION_TIME_IN_DAYS to 1 or more"));
      case STATEMENT_TIMED_OUT ->
          new TransientException(
              worded(failure, "Raise STATEMENT_TIMEOUT_IN_SECONDS, or use a larger warehouse"));
      default ->
          PASSING_STATE.matcher(String.valueOf(failure.getSQLState())).matches()
              ? new TransientException(
                  worded(failure, "Run the command again; nothing committed is lost"))
              : new SkipprException(
                  worded(
                      failure,
                      "Mend that in Snowflake, then run the command again; nothing committed is lost"));
    };
  }

  /** The driver lets the clouds' own clients throw through it. */
  SkipprException ofUpload(RuntimeException failure) {
    return new TransientException(
        worded(
            failure,
            "Check that this machine can reach the stage's cloud storage, then run the command again; nothing committed is lost"));
  }

  private String worded(Exception failure, String remedy) {
    String said = String.valueOf(failure.getMessage());
    Throwable root = RootCause.of(failure);
    String cause = Objects.requireNonNullElse(root.getMessage(), said);
    String reason =
        (said.contains(cause) ? said : said + " " + cause)
            .replaceAll("(https?://[^\\s?]+)\\?\\S+", "$1")
            .replaceAll("(?s)\\s+at [\\w.$/]+\\(.*", "")
            .replaceAll("\\s+", " ")
            .replaceAll("[. ]+$", "");
    return start + ": " + reason + ". " + remedy + ".";
  }
}
