package dev.skipprflink.sql.dialect;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one table of statements, from which the parser's messages and all help are made. */
public enum StatementForm {
  SELECT(
      "SELECT <columns> FROM <table> [WHERE] [GROUP BY] [HAVING] [ORDER BY] [LIMIT]",
      "Runs a query over the lake and the log as one. It may also start with WITH or VALUES.",
      "SELECT depot, count(*) FROM parcels GROUP BY depot"),
  STREAM(
      "STREAM <columns> FROM <table> [WHERE] [LIMIT]",
      "Prints each row that is committed from now on, until the LIMIT or Ctrl-C.",
      "STREAM id, depot FROM parcels WHERE depot = 'York' LIMIT 20"),
  EXPLAIN(
      "EXPLAIN <query>",
      "Shows Flink's plan, and counts the files and segments that would be read and skipped. filter=, project= and limit= are what the scan was given.",
      "EXPLAIN SELECT id FROM parcels WHERE depot = 'York'"),
  DESCRIBE(
      "DESCRIBE <table>",
      "Lists a table's columns and their fields, with SQL types, and marks those of the key.",
      "DESCRIBE parcels"),
  SHOW_TABLES(
      "SHOW TABLES [FROM <pipeline>]",
      "Lists the tables that have a schema or rows, and those of the deadletters.",
      "SHOW TABLES"),
  SHOW_PIPELINE(
      "SHOW PIPELINE <pipeline>",
      "Prints the saved schema, the source's offsets and the log's place, as JSON.",
      "SHOW PIPELINE parcels"),
  SHOW_STATS(
      "SHOW STATS FOR <pipeline>[.<namespace>]",
      "Reads every row, and prints the statistics of each field as JSON.",
      "SHOW STATS FOR parcels"),
  SHOW_AGGREGATES(
      "SHOW AGGREGATES FOR <pipeline>",
      "Prints the running totals of transform.aggregates.",
      "SHOW AGGREGATES FOR parcels"),
  SHOW_DOCS("SHOW DOCS", "Lists these statements.", "SHOW DOCS"),
  SCHEMA_DUMP(
      "SCHEMA DUMP <pipeline>[.<namespace>] TO '<file>'",
      "Writes the saved schema as JSON, which LOAD SCHEMA and metadata apply can read.",
      "SCHEMA DUMP parcels TO 'schema.json'"),
  LOAD_SCHEMA(
      "LOAD SCHEMA '<file>' INTO <pipeline>",
      "Declares the fields of each namespace in the file, all or none. No stored value is lost.",
      "LOAD SCHEMA 'schema.json' INTO parcels"),
  ALTER_TABLE(
      "ALTER TABLE <table> {RENAME COLUMN <a> TO <b> | MERGE COLUMN <a> INTO <b> | DROP COLUMN <a> | ALTER COLUMN <a> TYPE <type>}",
      "Changes a column in the saved schema, the log and the sink, also while a sync runs. A type can only be widened.",
      "ALTER TABLE parcels RENAME COLUMN depot TO hub"),
  DISABLE_PIPELINE(
      "DISABLE PIPELINE <pipeline>",
      "Stops ingest at once. A running sync delivers what the log holds, and then waits.",
      "DISABLE PIPELINE parcels"),
  ENABLE_PIPELINE(
      "ENABLE PIPELINE <pipeline>",
      "Lets ingest go on where it stopped.",
      "ENABLE PIPELINE parcels"),
  RESET_PIPELINE(
      "RESET PIPELINE <pipeline>",
      "Forgets the log's rows and the source positions, so the next sync reads the source again."
          + " The sink keeps its rows, until a new copy of a database's table replaces them.",
      "RESET PIPELINE parcels"),
  DROP_SCHEMA(
      "DROP SCHEMA <pipeline>[.<namespace>]",
      "Forgets the saved schema, so the next sync discovers it again, starting from the columns of the sink's table if there is one. No row may be waiting in the log.",
      "DROP SCHEMA parcels"),
  DROP_TABLE(
      "DROP TABLE [IF EXISTS] <table>",
      "Deletes a table from the sink and the log, with its rows and its schema. The source positions stay.",
      "DROP TABLE parcels.parcels"),
  DROP_DATABASE(
      "DROP DATABASE [IF EXISTS] <Iceberg namespace>",
      "Removes a sink's Iceberg namespace, which must have no tables.",
      "DROP DATABASE raw"),
  DROP_PIPELINE(
      "DROP PIPELINE <pipeline>",
      "Forgets the log's rows, the source positions and the schemas. The sink keeps its tables.",
      "DROP PIPELINE parcels");

  private final String syntax;
  private final String effect;
  private final String example;

  StatementForm(String syntax, String effect, String example) {
    this.syntax = syntax;
    this.effect = effect;
    this.example = example;
  }

  /** The words that it starts with. */
  public String words() {
    return name().replace('_', ' ');
  }

  public String syntax() {
    return syntax;
  }

  public String effect() {
    return effect;
  }

  public String example() {
    return example;
  }

  public static List<StatementForm> all() {
    return List.of(values());
  }

  /** The first words of each, as a list for a message. */
  public static String listed() {
    return Stream.of(values()).map(StatementForm::words).collect(Collectors.joining(", "));
  }
}
