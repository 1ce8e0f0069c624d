package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransformsIT extends InFolder {
  private static final String SCANS =
      """
      {"kind":"Out","grams":1500,"to":{"depot":"Leeds"}}
      {"kind":"Out","grams":20,"to":{"depot":"Leeds"}}
      {"kind":"In","grams":250,"to":{"depot":"Leeds"}}
      broken
      {"kind":"In","grams":500,"to":{"depot":"York"}}
      """;

  private Outcome sql(String statement) {
    return console.run(List.of("query", "--sql", statement));
  }

  private JsonNode sync() {
    List<JsonNode> events = jsonLines(console.run("sync --once --output json").out());
    JsonNode last = events.get(events.size() - 1);
    assertThat(last.get("event").asText()).as("%s", last).isEqualTo("sync_complete");
    assertThat(last.get("records_read").asLong())
        .isEqualTo(
            last.get("rows_read").asLong()
                + last.get("deadletters").asLong()
                + last.get("filtered").asLong());
    return last;
  }

  @Test
  void theManualsExampleWorksAndAChangedAggregateIsBuiltFromTheTables() throws IOException {
    String page = page("transforms.md");
    String block = page.substring(page.indexOf("```yaml\n") + 8, page.indexOf("```\n\n```console"));
    String config =
        ONE_PIPELINE.replaceFirst(
            "  parcels: .*\n",
            "  parcels:\n    data_source: data_sources.scans\n    data_sink: data_sinks.lake\n"
                + block.indent(4));
    write("skippr.yml", config);
    write("scans/monday.jsonl", SCANS);

    assertThat(console.run("discover --preview 1").quietly())
        .contains(
            "parcels.out\nkind | grams | to_depot | site  | kilos\n",
            "Out  |  1500 | Leeds    | north |   1.5\n(1 row)",
            "parcels._dl_parcels\n");
    assertThat(sync().toString())
        .contains(
            "\"deadletters\":1,", "\"filtered\":1,\"namespaces_synced\":2,\"records_read\":5,");
    assertThat(page).contains(sql("SHOW AGGREGATES FOR parcels").out() + "```");

    write("skippr.yml", config.replace("[to_depot]", "[kind]"));
    String show = "SHOW AGGREGATES FOR parcels";
    assertThat(sql(show).out())
        .contains("In   |        0.75 |     2", "Out  |         1.5 |     1");
    write("scans/tuesday.jsonl", "{\"kind\":\"Out\",\"grams\":500}\n");
    sync();
    Files.move(directory.resolve("lake"), directory.resolve("away"));
    assertThat(sql(show).out())
        .as("from the log alone")
        .contains("In   |        0.75 |     2", "Out  |         2.0 |     2");
  }

  @Test
  void aRowThatAnOpFailsOnIsADeadletterUntilTheOpIsMended() throws IOException {
    write(
        "scans/monday.jsonl",
        "{\"id\":1,\"n\":\"7\"}\n{\"id\":2,\"n\":\"seven\"}\n{\"id\":3,\"n\":\"8\"}\n");
    withKeys("transform: {ops: [{derive: {m: 'n::int64'}}, {project: [id, m]}]}");

    assertThat(sync().get("deadletters").asLong()).isEqualTo(1);
    assertThat(console.run("deadletters list").quietly())
        .contains("OPS_FAILED  monday.jsonl at 17", "{\"id\":2,\"n\":\"seven\"}");
    withKeys("transform: {ops: [{derive: {m: 'TRY_CAST(n AS BIGINT)'}}, {project: [id, m]}]}");
    console.run("deadletters replay").quietly();

    assertThat(printedRows("df -p parcels"))
        .containsExactly("[\"1\",\"7\"]", "[\"3\",\"8\"]", "[\"2\",null]");
  }

  @Test
  void opsAddedLaterAffectOnlyNewRowsAndMayNameANewField() throws IOException {
    write("scans/monday.jsonl", "{\"id\":1,\"hub\":\"a\"}\n");
    sync();
    write("scans/tuesday.jsonl", "{\"id\":2,\"hub\":\"b\",\"n\":4}\n");
    withKeys(
        "transform: {ops: [{rename: {hub: depot}}, {cast: {id: float64}}, {derive: {n: 'n * 2'}}]}");
    sync();
    write("scans/wednesday.jsonl", "{\"id\":3,\"hub\":\"c\",\"late\":true}\n");
    sync();

    JsonNode all = json(console.run("df -p parcels").quietly());
    assertThat(all.get("header").toString())
        .isEqualTo("[\"id\",\"hub\",\"id_double\",\"depot\",\"n\",\"late\"]");
    assertThat(printedRows("df -p parcels"))
        .containsExactly(
            "[\"1\",\"a\",null,null,null,null]",
            "[null,null,\"2.0\",\"b\",\"8\",null]",
            "[null,null,\"3.0\",\"c\",null,\"true\"]");
  }

  @Test
  void aNamespaceThatLacksAnOpsColumnsStillLands() throws IOException {
    write(
        "scans/monday.jsonl",
        "{\"t\":\"buy\",\"p\":{\"sum\":2}}\n{\"t\":\"view\",\"p\":{\"page\":\"a\"}}\n{\"t\":\"ping\"}\n");
    withKeys(
        "transform: {namespace_fields: t, ops: [{derive: {cents: 'p.sum * 100'}}, {project: [t, cents]}]}");
    sync();

    assertThat(printedRows("df -p parcels"))
        .containsExactly("[\"buy\",\"200\"]", "[\"ping\",null]", "[\"view\",null]");
  }

  @Test
  void rowsOfWhichAProjectKeepsNothingAreStillCounted() throws IOException {
    write("scans/monday.jsonl", "{\"t\":\"buy\",\"sum\":2}\n{\"t\":\"ping\"}\n");
    withKeys("transform: {namespace_fields: t, ops: [{project: [sum]}]}");

    assertThat(sync().get("rows_read").asLong()).isEqualTo(2);
  }

  @Test
  void opsSeeAValueThatNeededASiblingUnderItsOwnName() throws IOException {
    write("scans/monday.jsonl", "{\"id\":1,\"g\":100,\"r\":{\"n\":1},\"pin\":1}\n");
    withKeys(
        "type_conflict: sibling, transform: {ops: [{filter: 'g >= 50'}, {derive: {kg: 'g / 1000.0', n: 'r.n::text', pin: \"'*'\"}}, {project: [id, g, kg, n, pin]}]}");
    sync();
    write(
        "scans/tuesday.jsonl",
        """
        {"id":2,"g":70.5,"r":{"n":2.5},"pin":"secret"}
        {"id":3,"g":0.5}
        {"id":4,"g":"heavy"}
        {"id":5,"g":60,"r":{"n":true}}
        """);

    assertThat(sync().toString()).contains("\"deadletters\":1,", "\"filtered\":1,");
    assertThat(printedRows("df -p parcels"))
        .containsExactlyInAnyOrder(
            "[\"1\",\"100\",\"0.1\",\"1\",\"*\",null]",
            "[\"2\",null,\"0.0705\",\"2.5\",\"*\",\"70.5\"]",
            "[\"5\",\"60\",\"0.06\",\"true\",\"*\",null]");
  }

  @Test
  void opsThatAreChangedBeforeTheFirstRowLeaveNoColumnsBehind() throws IOException {
    console.run("discover").quietly();
    withKeys("transform: {ops: [{cast: {id: float64}}, {project: [id]}]}");
    sync();

    assertThat(printedRows("df -p parcels")).containsExactly("[\"1.0\"]", "[\"2.0\"]");
  }

  @Test
  void anOpThatCannotCompileIsRefusedBeforeARecordIsRead() throws IOException {
    withKeys("transform: {ops: [{filter: 'id >'}]}");
    Outcome doctor = console.run("doctor");
    assertThat(doctor.exitCode()).isEqualTo(1);
    assertThat(doctor.out()).contains("[FAIL]", "skippr.yml:2", "id >");

    withKeys("transform: {ops: [{filter: 'idd > 1'}]}");
    assertThat(console.run("sync --once").refusal(1)).contains("idd", "skippr.yml:2");
    assertThat(console.run("doctor").out()).contains("[FAIL]", "idd");
    withKeys("transform: {ops: [{project: [id, tagz]}]}");
    assertThat(console.run("sync --once").refusal(1)).contains("tagz");

    withKeys("transform: {ops: [{filter: 'id > 1'}]}");
    assertThat(console.run("doctor").quietly()).contains("ops compile");
    assertThat(sync().toString()).contains("\"filtered\":1,", "\"records_read\":2,");
  }
}
