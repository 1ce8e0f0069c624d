package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class MigrateIT extends Altering {
  private static String example(String page) {
    int start = page.indexOf("-- migrate:up");
    return page.substring(start, page.indexOf("```", start));
  }

  @Test
  void theManualsExampleGoesUpAndDown() throws IOException {
    String page = page("ddl.md");
    sync("{'id':1,'hub':'York','pin':1}");
    write("migrations/1_depot.sql", example(page));

    assertThat(page).contains(transcript("migrate") + transcript("migrate --down"));
    assertThat(fields()).containsExactly("1:id", "2:hub", "3:pin");
    assertThat(console.run("migrate --down").quietly()).contains("no migration to undo");

    assertThat(console.run("migrate").quietly()).contains("applied 1_depot");
    assertThat(fields()).containsExactly("1:id", "2:depot", "3:pin");
  }

  @Test
  void filesApplyOnceInTheOrderOfTheirNumbersAndEachWholeOrNotAtAll() throws IOException {
    write("skippr.yml", THREE_PIPELINES);
    write("scans/a.jsonl", "{\"id\":1,\"a\":2,\"b\":3}\n");
    console.run("sync --once -p parcels").quietly();
    write(
        "migrations/2_swap.sql",
        "ALTER TABLE parcels RENAME COLUMN a TO x; ALTER TABLE parcels RENAME COLUMN b TO a;\nALTER TABLE parcels RENAME COLUMN x TO b");
    write(
        "migrations/10_drop.sql",
        "ALTER TABLE parcels DROP COLUMN a; ALTER TABLE parcels DROP COLUMN nope;");
    write("migrations/3_other.sql", "ALTER TABLE letters DROP COLUMN a;");
    write("migrations/4.py", "raise SystemExit");

    Outcome partly = console.run("migrate -p parcels");
    assertThat(partly.out()).isEqualTo("parcels: applied 2_swap\n");
    assertThat(partly.refusal(1))
        .contains("10_drop.sql", "'nope' does not exist", "Nothing was changed");
    assertThat(fields()).containsExactly("1:id", "2:b", "3:a");
    assertThat(console.run("migrate -p parcels --journal").quietly())
        .matches("parcels: applied 2_swap at 2\\S+Z\nparcels: pending 10_drop\n");

    Files.writeString(
        directory.resolve("migrations/10_drop.sql"),
        "\uFEFF-- saved elsewhere\r\nALTER TABLE parcels DROP COLUMN a;\r\n",
        StandardCharsets.UTF_16LE);
    assertThat(console.run("migrate -p parcels").quietly()).isEqualTo("parcels: applied 10_drop\n");
    write("migrations/10_drop.sql", "alter table parcels.parcels drop column a");
    assertThat(console.run("migrate -p parcels").quietly()).contains("nothing is pending");
    assertThat(shown("parcels")).containsExactly("1,2");

    assertThat(console.run("migrate -p parcels --down").refusal(1))
        .contains("no statement after '-- migrate:down'");
    assertThat(console.run("migrate --down").refusal(2)).contains("--down needs --pipeline");
    write("migrations/10_drop.sql", "ALTER TABLE parcels DROP COLUMN b");
    assertThat(console.run("migrate -p parcels").refusal(1))
        .contains("'10_drop' was applied with other statements");
    write(
        "migrations/10_drop.sql",
        "ALTER TABLE parcels DROP COLUMN b; ALTER TABLE letters DROP COLUMN b");
    assertThat(console.run("migrate -p parcels").refusal(1))
        .contains("Give each a file of its own");
  }

  @Test
  void aMigrationLastsAsLongAsTheTableThatHadIt() throws IOException {
    withKeys("transform: {namespace_fields: k}");
    String[] records = {"{'k':'e','a':1,'b':2}", "{'k':'f','a':1,'b':2}"};
    sync(records);
    String swap =
        "ALTER TABLE parcels.T RENAME COLUMN a TO x; ALTER TABLE parcels.T RENAME COLUMN b TO a; ALTER TABLE parcels.T RENAME COLUMN x TO b;";
    write("migrations/1.sql", swap.replace(".T", ".e") + swap.replace(".T", ".f"));
    assertThat(console.run("migrate").err()).contains("The column 'a' is filled from the key 'b'");

    sql("DROP TABLE parcels.f").quietly();
    assertThat(console.run("migrate").quietly()).contains("nothing is pending");
    sql("DROP SCHEMA parcels").quietly();
    sync(records);
    assertThat(console.run("migrate").out()).contains("applied 1");

    assertThat(select("SELECT a FROM parcels.e UNION ALL SELECT a FROM parcels.f"))
        .containsOnly("2")
        .hasSize(3);
    assertThat(sql("ALTER TABLE parcels.e RENAME COLUMN k TO kind").err())
        .contains("namespace_fields goes on reading the key 'k'");
  }

  @Test
  void aWideningIsUndoneInTheJournalAlone() throws IOException {
    console
        .run(
            List.of(
                "metadata",
                "apply",
                "--namespace",
                "parcels",
                "--schema-json",
                "[{\"name\":\"id\",\"type\":\"int\"}]"))
        .quietly();
    write(
        "migrations/1.sql",
        "ALTER TABLE parcels ALTER COLUMN id TYPE BIGINT;\n-- migrate:down\nALTER TABLE parcels ALTER COLUMN id TYPE INTEGER;");
    console.run("migrate").quietly();

    Outcome down = console.run("migrate --down");

    assertThat(down.out()).isEqualTo("parcels: undid 1\n");
    assertThat(down.err()).contains("'id' keeps its wider type");
    assertThat(console.run("schema").quietly()).contains("long");
    assertThat(console.run("migrate").quietly()).isEqualTo("parcels: applied 1\n");
  }
}
