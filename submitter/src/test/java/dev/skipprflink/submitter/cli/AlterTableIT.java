package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** ALTER TABLE while no sync runs. */
class AlterTableIT extends Altering {
  private void declare(String fields) {
    console
        .run(
            List.of(
                "metadata",
                "apply",
                "--namespace",
                "parcels",
                "--schema-json",
                fields.replace('\'', '"')))
        .quietly();
  }

  @Test
  void allFourActionsHoldOverLakeAndLogAndForLaterRecords() throws IOException {
    declare(
        "[{'name':'id','type':'int'},{'name':'hub','type':'string'},{'name':'n','type':'long'},{'name':'kg','type':'float'}]");
    sync("{'id':1,'hub':'York','n':1,'kg':0.5,'dims':{'h':1,'w':2},'pin':'a'}", "{'id':2,'n':2.5}");
    ingestOnly("{'id':3,'hub':'Hull','n':3,'kg':1.5,'dims':{'h':3,'w':4},'pin':'c'}");

    alter(
        "RENAME COLUMN hub TO depot",
        "RENAME COLUMN dims_h TO dims.height",
        "DROP COLUMN dims.w",
        "DROP COLUMN pin",
        "ALTER COLUMN id TYPE BIGINT",
        "ALTER COLUMN kg TYPE DOUBLE");
    assertThat(sql("ALTER TABLE parcels MERGE COLUMN n INTO n_double").err())
        .contains("does not convert");
    assertThat(sql("ALTER TABLE parcels.parcels RENAME COLUMN n_double TO n").exitCode()).isZero();

    assertThat(header()).containsExactly("id", "depot", "n", "kg", "dims");
    assertThat(
            select(
                "SELECT id, depot, n, kg, dims FROM parcels WHERE depot IS NOT NULL AND id < 5000000000 ORDER BY id"))
        .containsExactly("1,York,null,0.5,{height:1}", "3,Hull,null,1.5,{height:3}");
    assertThat(fields()).containsExactly("1:id", "2:depot", "4:kg", "5:dims", "7:n");

    sync(
        "{'id':5000000000,'hub':'Leeds','n':4,'kg':0.1,'dims':{'h':5,'w':6},'pin':{}}",
        "{'id':6,'depot':'Bath','pin':7}");
    assertThat(lake().rows())
        .containsExactlyInAnyOrder(
            "Record(1, York, 0.5, Record(1), null)",
            "Record(2, null, null, null, 2.5)",
            "Record(3, Hull, 1.5, Record(3), null)",
            "Record(5000000000, Leeds, 0.1, Record(5), 4.0)",
            "Record(6, Bath, null, null, null)");
    assertThat(deadletters()).isEmpty();
  }

  @Test
  void theManualsExamplesRun() throws IOException {
    declare("[{'name':'id','type':'int'},{'name':'grams','type':'long'}]");
    write(
        "scans/a.jsonl",
        "{\"id\":1,\"hub\":\"York\",\"grams\":0.5,\"dims\":{\"width\":1,\"height\":2}}\n");
    assertThat(console.run("discover").err()).contains("grams_double");
    String script = page("ddl.md").split("```", -1)[1].replaceFirst("sql", "");

    Outcome outcome = console.piping(script.getBytes(StandardCharsets.UTF_8)).run("query --plain");

    assertThat(outcome.out().lines()).hasSize(4).allMatch(line -> line.contains("altered"));
    assertThat(select("DESCRIBE parcels"))
        .map(row -> row.replace(",true,false", ""))
        .containsExactlyInAnyOrder(
            "id,BIGINT", "grams_double,DOUBLE", "depot,STRING", "dims,ROW", "dims.height,BIGINT");
  }

  @Test
  void aStatementMayBeRepeatedAndNeverHitsAColumnThatTookTheName() throws IOException {
    write("skippr.yml", ONE_PIPELINE.replace(", data_sink: data_sinks.lake", ""));
    sync("{'id':1,'a':'old','b':'new'}");
    alter("DROP COLUMN a");
    assertThat(sql("ALTER TABLE parcels RENAME COLUMN b TO a").err())
        .contains("The key 'a' stays with the column that had it");

    Outcome repeated = sql("alter table PARCELS drop column A;");
    assertThat(repeated.out()).contains("already applied");
    assertThat(repeated.err()).contains("put it in a migration file");
    assertThat(sql("ALTER TABLE parcels RENAME COLUMN b TO a").quietly())
        .contains("already applied");
    assertThat(shown("parcels")).containsExactly("1,new");

    alter("RENAME COLUMN id TO no", "RENAME COLUMN no TO id", "RENAME COLUMN id TO no");
    assertThat(header()).containsExactly("no", "a");
  }

  @Test
  void aTimestamptzKeepsItsZoneAndSaysSo() throws IOException {
    declare("[{'name':'seen','type':'timestamp_milli'},{'name':'due','type':'timestamp'}]");

    Outcome kept = sql("ALTER TABLE parcels ALTER COLUMN seen TYPE TIMESTAMP");

    assertThat(kept.exitCode()).isZero();
    assertThat(kept.out()).contains("unchanged");
    assertThat(kept.err()).contains("'seen' stays a timestamptz");
    assertThat(sql("ALTER TABLE parcels ALTER COLUMN seen TYPE TIMESTAMPTZ").quietly())
        .contains("already applied");
    assertThat(refused("ALTER TABLE parcels ALTER COLUMN due TYPE TIMESTAMPTZ"))
        .contains("cannot promote timestamp to timestamptz");
  }

  @Test
  void aPartitionedAndSortedTableIsRenamedAndKeepsWhatItsFilesNeed() throws IOException {
    withKeys(
        "transform: {batch_partition_fields: hub, batch_order_fields: id, aggregates: [{id: hubs, key_fields: [hub], measures: {n: {count: '*'}}}]}");
    sync("{'id':1,'hub':'York','pin':1,'x':1}");
    ingestOnly("{'id':2,'hub':'Hull','pin':2}");
    lake().table().updateSchema().addColumn("theirs", Types.StringType.get()).commit();

    assertThat(refused("ALTER TABLE parcels DROP COLUMN hub"))
        .contains("partitioned by 'hub'", "Nothing was changed");
    assertThat(refused("ALTER TABLE parcels DROP COLUMN id")).contains("sorted by 'id'");
    assertThat(refused("ALTER TABLE parcels RENAME COLUMN x TO Theirs"))
        .contains("'Theirs' is taken there");
    assertThat(refused("ALTER TABLE parcels ALTER COLUMN id TYPE VARCHAR"))
        .contains("cannot promote long to string");
    assertThat(refused("ALTER TABLE parcels.parcel DROP COLUMN x"))
        .contains("Did you mean 'parcels'?");
    assertThat(refused("ALTER TABLE parcels._dl_parcels DROP COLUMN id"))
        .contains("deadletters are fixed");

    alter("RENAME COLUMN hub TO depot", "RENAME COLUMN id TO no", "DROP COLUMN pin");
    assertThat(sync("{'id':3,'hub':'York','pin':3}")).isEmpty();

    assertThat(lake().table().spec().fields())
        .extracting(field -> field.name())
        .containsExactly("depot");
    assertThat(select("SELECT no FROM parcels WHERE depot = 'York' ORDER BY no"))
        .containsExactly("1", "3");
    assertThat(select("SHOW AGGREGATES FOR parcels")).containsExactly("hubs,Hull,1", "hubs,York,2");
  }

  @Test
  void theOpsGoOnSeeingTheNamesThatTheyWereWrittenFor() throws IOException {
    withKeys(
        "transform: {ops: [{filter: \"hub <> 'Bath'\"}, {cast: {small: int}}, {derive: {twice: 'id * 2'}}]}");
    sync("{'id':1,'hub':'York','small':1,'to':{'a':1,'b':2},'pin':'x'}");

    alter(
        "RENAME COLUMN hub TO depot",
        "RENAME COLUMN twice TO x",
        "RENAME COLUMN id TO twice",
        "DROP COLUMN pin",
        "DROP COLUMN to.a",
        "RENAME COLUMN to.b TO a",
        "ALTER COLUMN small TYPE BIGINT");
    assertThat(refused("ALTER TABLE parcels MERGE COLUMN x INTO depot"))
        .contains("the ops still give the merged column");
    assertThat(
            sync(
                "{'id':2,'hub':'Hull','small':2,'to':{'a':3,'b':4},'pin':'y'}",
                "{'id':3,'hub':'Bath'}",
                "{'twice':4,'depot':'Ely','to':{'b':5}}"))
        .isEmpty();

    assertThat(header()).containsExactly("twice", "depot", "small", "to", "x");
    assertThat(shown("parcels"))
        .containsExactly("1,York,1,{a:2},2", "2,Hull,2,{a:4},4", "4,Ely,null,{a:5},8");
  }

  @Test
  void anAdoptedTableIsAlteredBeforeAndAfterItsFirstDelivery() throws IOException {
    ForeignTable theirs =
        ForeignTable.create(
            directory,
            "parcels",
            new Schema(
                Types.NestedField.required(1, "id", Types.IntegerType.get()),
                Types.NestedField.optional(2, "Hub", Types.StringType.get()),
                Types.NestedField.required(3, "Pin", Types.StringType.get())));
    theirs.append(List.of(1, "York", "a"));
    write("scans/first.jsonl", "{\"id\":2,\"hub\":\"Hull\",\"pin\":\"b\"}\n");
    console.run("discover").quietly();

    alter("RENAME COLUMN hub TO depot", "DROP COLUMN pin");
    sync("{'id':3,'Hub':'Bath','PIN':'c'}");
    alter("ALTER COLUMN id TYPE BIGINT", "RENAME COLUMN id TO no");
    sync("{'id':5000000000,'depot':'Ely'}");

    assertThat(fields()).containsExactly("1:no", "2:depot");
    assertThat(shown("parcels"))
        .containsExactlyInAnyOrder("1,York", "2,Hull", "3,Bath", "5000000000,Ely");
  }

  @Test
  void theTableRemembersItsAlterationsWhenTheLogIsLost() throws IOException {
    sync("{'id':1,'hub':'York','pin':1}");
    alter("RENAME COLUMN hub TO depot", "DROP COLUMN pin");
    Files.move(directory.resolve("data"), directory.resolve("lost"));

    sql("RESET PIPELINE parcels").quietly();
    sync("{'id':2,'depot':'Hull','pin':2,'new':true}");

    assertThat(header()).containsExactly("id", "depot", "new");
    assertThat(shown("parcels"))
        .containsExactlyInAnyOrder("1,York,null", "1,York,null", "2,Hull,true");
  }

  @Test
  void theTablesPropertyIsReadAsVersion1StoredIt() throws IOException {
    sync("{'id':1,'hub':'York'}");
    lake().table().updateSchema().renameColumn("hub", "depot").commit();
    lake()
        .table()
        .updateProperties()
        .set(
            "skippr.alterations.default/parcels",
            """
        {"version":1,"crc32c":"5bb6f9bf","content":{"revision":1,"renamed":{"2":{"revision":1,"names":["hub","depot"],"output":"depot"}},\
        "removed":[{"record":0,"column":{"id":3,"name":"site","source":"site","type":"string"},"into":2},\
        {"record":0,"column":{"id":4,"name":"pin","source":"pin","type":"long"},"into":0}],"widened":[1],\
        "journal":[{"id":"1_depot","checksum":"abc","timeMillis":1930816800000}]}}""")
        .commit();
    Files.move(directory.resolve("data"), directory.resolve("lost"));
    sql("RESET PIPELINE parcels").quietly();

    sync("{'id':2,'site':'Hull','pin':2}");

    assertThat(shown("parcels")).containsExactlyInAnyOrder("1,York", "1,York", "2,Hull");
    assertThat(console.run("migrate --journal").quietly())
        .isEqualTo("parcels: applied 1_depot at 2031-03-09T10:00:00Z\n");
  }

  @Test
  void aDroppedColumnCanBeDeclaredAgainAndStartsEmpty() throws IOException {
    sync("{'id':1,'pin':'a'}");
    alter("DROP COLUMN pin");
    declare("[{'name':'id','type':'long'},{'name':'pin','type':'string'}]");
    sync("{'id':2,'pin':'b'}");

    assertThat(shown("parcels")).containsExactly("1,null", "2,b");
    alter("DROP COLUMN pin");
    assertThat(fields()).containsExactly("1:id");
  }
}
