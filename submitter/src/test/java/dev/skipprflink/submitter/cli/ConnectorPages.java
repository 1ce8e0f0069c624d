package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Section;
import dev.skipprflink.config.SettingDescription;
import dev.skipprflink.config.SettingType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the reference pages of docs/connectors from the connectors' settings. */
final class ConnectorPages {
  private static final String GENERATED =
      "<!-- Generated from the connectors' settings by tools/regenerate. -->\n\n";

  /** The page of docs that says how each source behaves. */
  private static final Map<String, String> SOURCE_GUIDES =
      Map.ofEntries(
          Map.entry("File", "connectors.md#the-file-source"),
          Map.entry("GoogleSerpRanks", "serp.md"),
          Map.entry("HttpClient", "connectors.md#httpclient"),
          Map.entry("HttpServer", "connectors.md#httpserver"),
          Map.entry("Kafka", "kafka.md"),
          Map.entry("Mssql", "mssql.md"),
          Map.entry("Mysql", "mysql.md"),
          Map.entry("Postgres", "postgres.md"),
          Map.entry("S3", "connectors.md#the-s3-source"),
          Map.entry("Stdin", "connectors.md#stdin"));

  private static final Map<String, String> SINK_GUIDES =
      Map.ofEntries(
          Map.entry("Athena", "athena.md"),
          Map.entry("AthenaIceberg", "iceberg.md#athenaiceberg-glue"),
          Map.entry("Bigquery", "bigquery.md"),
          Map.entry("Duckdb", "iceberg.md#on-a-local-disk"),
          Map.entry("File", "files.md"),
          Map.entry("Glue", "athena.md"),
          Map.entry("IcebergRest", "iceberg.md#icebergrest"),
          Map.entry("Postgres", "postgres-sink.md"),
          Map.entry("S3", "files.md"),
          Map.entry("SkipprLake", "iceberg.md#skipprlake-dynamodb"),
          Map.entry("Snowflake", "snowflake.md"),
          Map.entry("Stdout", "files.md#standard-output"));

  private ConnectorPages() {}

  /** By file name. A source and a sink of one name share a page. */
  static Map<String, String> of(List<ConnectorType> types) {
    Map<String, String> pages = new TreeMap<>();
    StringBuilder index =
        new StringBuilder(
            GENERATED
                + "# Connector reference\n\nEach page lists a connector's keys and `connect` flags. It links to the page that says how the connector behaves.\n\n| Connector | Sections |\n|---|---|\n");
    for (ConnectorType type :
        types.stream()
            .sorted(Comparator.comparing(ConnectorType::role).thenComparing(ConnectorType::name))
            .toList()) {
      String file = ConnectCommand.kindName(type.name()) + ".md";
      String sections =
          Stream.of(Section.values())
              .filter(section -> section.takes(type))
              .map(section -> code(section.key()))
              .collect(Collectors.joining(", "));
      index.append(row("[" + type.name() + "](" + file + ")", sections));
      pages.putIfAbsent(
          file, GENERATED + "# " + type.name() + "\n\nSee also [all connectors](README.md).\n");
      pages.merge(
          file,
          "\n## Under " + sections + "\n\n" + guide(type) + command(type) + table(type),
          String::concat);
    }
    pages.put("README.md", index.toString());
    return pages;
  }

  private static String guide(ConnectorType type) {
    String page = (type.role() == Role.SOURCE ? SOURCE_GUIDES : SINK_GUIDES).get(type.name());
    if (page == null) {
      throw new IllegalStateException(
          "Name the page that describes " + type.name() + " in ConnectorPages");
    }
    return "See [how it behaves](../" + page + ").\n\n";
  }

  private static String command(ConnectorType type) {
    Section section =
        ConnectCommand.ROLES.stream().filter(role -> role.takes(type)).findFirst().orElseThrow();
    return "```text\nskipprd connect %s %s --pipeline <name> --name <name>%s\n```\n\n"
        .formatted(
            ConnectCommand.roleName(section),
            ConnectCommand.kindName(type.name()),
            SettingFlag.of(type).stream()
                .filter(flag -> flag.setting().required() && flag.keys().size() == 1)
                .map(flag -> " " + flag.name() + " <value>")
                .collect(Collectors.joining()));
  }

  private static String table(ConnectorType type) {
    StringBuilder table =
        new StringBuilder("| Key | Flag | Value | Default | Meaning |\n|---|---|---|---|---|\n");
    for (SettingFlag flag : SettingFlag.of(type)) {
      SettingDescription setting = flag.setting();
      String required =
          flag.keys().size() == 1
              ? "required"
              : "required in " + code(flag.keys().get(flag.keys().size() - 2));
      table.append(
          row(
              code(String.join(".", flag.keys())),
              code(flag.name()),
              value(setting.type(), setting),
              setting.required()
                  ? required
                  : setting.defaultValue().map(ConnectorPages::code).orElse(""),
              (setting.inert() ? "No effect. " : "")
                  + setting.description().replaceAll("[*<$\\\\]", "\\\\$0")));
    }
    return table.toString();
  }

  private static String value(SettingType type, SettingDescription setting) {
    if (type instanceof SettingType.ListOf list) {
      return "list of " + value(list.element(), setting);
    }
    if (type instanceof SettingType.MapOf map) {
      return "map of " + value(map.value(), setting);
    }
    if (type instanceof SettingType.Block block) {
      return code("{" + String.join(", ", block.keys()) + "}");
    }
    if (!setting.choices().isEmpty()) {
      return setting.choices().stream()
          .map(ConnectorPages::code)
          .collect(Collectors.joining(" or "));
    }
    String range =
        (setting.min() == Long.MIN_VALUE ? "" : " from " + setting.min())
            + (setting.max() == Long.MAX_VALUE ? "" : " up to " + setting.max());
    return switch ((SettingType.Scalar) type) {
      case TEXT -> "text";
      case INT, LONG -> "whole number" + range;
      case DOUBLE -> "number" + range;
      case BOOLEAN -> "`true` or `false`";
      case SECRET -> "secret, as `${NAME}`";
      case TEXT_OR_SECRET -> "text, or a secret as `${NAME}`";
    };
  }

  private static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
