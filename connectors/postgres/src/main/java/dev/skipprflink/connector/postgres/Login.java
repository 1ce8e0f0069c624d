package dev.skipprflink.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Secret;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.database.JdbcDrivers;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.TaskEnvironment;
import java.io.Serializable;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/**
 * Where a database is and how to log in. It holds references to secrets, and never their values.
 *
 * @param keys the config's own, by libpq's keywords
 * @param password null if there is none, like {@code connectionString}
 */
record Login(
    Map<String, String> keys,
    Secret password,
    Secret connectionString,
    String workingDirectory,
    TaskEnvironment environment)
    implements Serializable {
  private static final Set<String> SSL_MODES =
      Set.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
  private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\w:.%]+]");
  private static final Set<String> FILES = Set.of("sslrootcert", "sslcert", "sslkey");

  /** libpq's keywords, and the driver's names for them. */
  private static final Map<String, String> PASSED_ON =
      Map.of(
          "user",
          "user",
          "password",
          "password",
          "sslmode",
          "sslmode",
          "sslrootcert",
          "sslrootcert",
          "sslcert",
          "sslcert",
          "sslkey",
          "sslkey",
          "sslpassword",
          "sslpassword",
          "connect_timeout",
          "connectTimeout",
          "application_name",
          "ApplicationName",
          "options",
          "options");

  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "client_encoding",
          "fallback_application_name",
          "keepalives",
          "keepalives_idle",
          "keepalives_interval",
          "keepalives_count",
          "target_session_attrs");

  /**
   * Fixes each setting that changes a value's text or would cut a long read short. The operators of
   * types from extensions are put on the path, or keys would compare unlike their index.
   */
  private static final String SESSION =
      """
      SET TimeZone = 'UTC'; SET IntervalStyle = 'iso_8601'; SET extra_float_digits = 3;
      SET bytea_output = 'hex'; SET lc_monetary = 'C'; SET quote_all_identifiers = off;
      SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;
      SET default_transaction_isolation = 'read committed'; SET jit = off;
      SELECT set_config(name, '0', false) FROM pg_settings
        WHERE name IN ('transaction_timeout', 'idle_session_timeout');
      SELECT set_config('search_path', concat_ws(',', nullif(current_setting('search_path'), ''),
        string_agg(DISTINCT opcnamespace::regnamespace::text, ',')), false)
        FROM pg_opclass WHERE opcdefault AND opcnamespace <> 'pg_catalog'::regnamespace
      """;

  static {
    JdbcDrivers.keepUnregistered(Driver.class);
  }

  /** A login with its secrets. {@code options} are the driver's. */
  record Resolved(String host, int port, String database, Properties options) {
    @Override
    public String toString() {
      return host + ":" + port + "/" + database;
    }
  }

  static Login of(PostgresConnector.Settings settings, Connector.Context context) {
    Map<String, String> keys =
        keys(
            settings.host(),
            settings.port(),
            settings.user(),
            settings.sslmode(),
            settings.sslrootcert());
    settings.database().ifPresent(name -> keys.put("dbname", name));
    return of(keys, settings.password(), settings.connectionString(), context);
  }

  static Login of(PostgresSink.Settings settings, Connector.Context context) {
    Map<String, String> keys =
        keys(
            settings.host(),
            settings.port(),
            settings.user(),
            settings.sslmode(),
            settings.sslrootcert());
    keys.put("dbname", settings.database());
    return of(keys, settings.password(), Optional.empty(), context);
  }

  private static Login of(
      Map<String, String> keys,
      Optional<Secret> password,
      Optional<Secret> connectionString,
      Connector.Context context) {
    return new Login(
        Map.copyOf(keys),
        password.orElse(null),
        connectionString.orElse(null),
        context.workingDirectory().toString(),
        context.environment());
  }

  private static Map<String, String> keys(
      String host, int port, String user, Optional<String> sslmode, Optional<String> sslrootcert) {
    Map<String, String> keys =
        new HashMap<>(Map.of("host", host, "port", String.valueOf(port), "user", user));
    sslmode.ifPresent(mode -> keys.put("sslmode", mode));
    sslrootcert.ifPresent(file -> keys.put("sslrootcert", file));
    return keys;
  }

  static void setUpSession(Connection connection) throws SQLException {
    Sql.run(connection, SESSION);
  }

  String describe() {
    return connectionString == null
        ? "the Postgres database "
            + keys.get("dbname")
            + " at "
            + keys.get("host")
            + ":"
            + keys.get("port")
        : "the Postgres database of " + connectionString;
  }

  /** It commits each statement by itself. */
  Connection connect() throws SQLException {
    Resolved login = resolve();
    String url =
        "jdbc:postgresql://"
            + login.host()
            + ":"
            + login.port()
            + "/"
            + URLEncoder.encode(login.database(), UTF_8);
    Connection connection = new Driver().connect(url, login.options());
    try {
      setUpSession(connection);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  Resolved resolve() {
    Map<String, String> values = new HashMap<>(keys);
    if (password != null) {
      values.put("password", environment.resolve(password));
    }
    try {
      if (connectionString != null) {
        values.putAll(ConnectionString.parse(environment.resolve(connectionString)));
      }
      String database = Objects.requireNonNullElse(values.remove("dbname"), values.get("user"));
      return new Resolved(
          host(values.remove("host")),
          number("port", values.remove("port")),
          database,
          options(values));
    } catch (IllegalArgumentException e) {
      throw new SkipprException("Cannot connect to " + describe() + ": " + e.getMessage() + ".");
    }
  }

  private static String host(String given) {
    String host = given.contains(":") && !given.startsWith("[") ? "[" + given + "]" : given;
    if (!HOST.matcher(host).matches()) {
      throw new IllegalArgumentException(
          "host must be one name or address; Unix sockets and lists of hosts are not supported yet");
    }
    return host;
  }

  private static int number(String key, String text) {
    if (!text.matches("[0-9]{1,5}")
        || Integer.parseInt(text) < 1
        || Integer.parseInt(text) > 65535) {
      throw new IllegalArgumentException(key + " must be a number from 1 to 65535");
    }
    return Integer.parseInt(text);
  }

  private Properties options(Map<String, String> values) {
    Properties options = new Properties();
    options.setProperty("ApplicationName", "skipprd");
    options.setProperty("tcpKeepAlive", "true");
    options.setProperty("binaryTransfer", "false");
    options.setProperty(
        "prepareThreshold", "0"); // A kept statement fails once its table is altered.
    options.setProperty("logServerErrorDetail", "false");
    options.setProperty("loginTimeout", "30");
    values.keySet().removeAll(WITHOUT_EFFECT);
    if (values.remove("channel_binding", "require")) {
      throw new IllegalArgumentException(
          "channel_binding=require is not supported yet; replace it with sslmode=verify-full&sslrootcert=system");
    }
    values.remove("channel_binding");
    if (!PASSED_ON.keySet().containsAll(values.keySet())) {
      // The stray word may be a piece of a password.
      throw new IllegalArgumentException(
          "it has a parameter other than host, port, dbname, "
              + String.join(", ", new TreeSet<>(PASSED_ON.keySet())));
    }
    values.compute("sslmode", (key, mode) -> sslMode(mode, values.containsKey("sslrootcert")));
    if (values.remove("sslrootcert", "system")) {
      options.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    values.forEach(
        (key, value) ->
            options.setProperty(
                PASSED_ON.get(key), FILES.contains(key) ? file(key, value) : value));
    return options;
  }

  /** As in libpq, {@code require} checks the certificate if there is a root to check it by. */
  private static String sslMode(String given, boolean hasRoot) {
    if (given == null) {
      return hasRoot ? "verify-full" : "prefer";
    }
    if (!SSL_MODES.contains(given)) {
      throw new IllegalArgumentException(
          "sslmode must be one of " + String.join(", ", new TreeSet<>(SSL_MODES)));
    }
    return hasRoot && given.equals("require") ? "verify-ca" : given;
  }

  private String file(String key, String name) {
    Path file = Path.of(workingDirectory).resolve(name);
    if (!Files.isReadable(file)) {
      throw new IllegalArgumentException(
          "the file " + file + ", which " + key + " names, cannot be read");
    }
    return file.toString();
  }
}
