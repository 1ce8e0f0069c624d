package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.servers.PostgresServer;
import dev.skipprflink.servers.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** STREAM, ALTER TABLE and DROP TABLE on a table that follows a real PostgreSQL. */
class ChangesAndDdlIT extends Altering {
  private static final String TABLE = "parcels.postgres_orders";

  private final TestDatabase database = PostgresServer.shared().newDatabase();

  @Test
  void changesFindTheirRowsUnderNewNamesAndADroppedTableIsCopiedAgain() throws IOException {
    write(
        "skippr.yml",
        ONE_PIPELINE.replace(
            "File: {path: scans}",
            "Postgres: {connection_string: \"${DB}\", tables: [orders], cdc_mode: snapshot_then_cdc}"));
    console.export("DB", database.connectionString());
    database.run(
        "CREATE TABLE orders (id int PRIMARY KEY, hub text, pin int)",
        "INSERT INTO orders VALUES (1, 'York', 1), (2, 'Hull', 2)");
    sync();

    assertThat(refused("ALTER TABLE " + TABLE + " DROP COLUMN id")).contains("part of the key");
    for (String action :
        List.of(
            "RENAME COLUMN id TO no",
            "ALTER COLUMN no TYPE BIGINT",
            "RENAME COLUMN hub TO depot",
            "DROP COLUMN pin")) {
      sql("ALTER TABLE " + TABLE + " " + action).quietly();
    }
    database.run(
        "UPDATE orders SET hub = 'Ely' WHERE id = 1",
        "DELETE FROM orders WHERE id = 2",
        "INSERT INTO orders VALUES (3, 'Bath', 3)");

    assertThat(streamedDuringASync("STREAM * FROM " + TABLE + " LIMIT 3"))
        .containsExactly(
            "{_change:update,no:1,depot:Ely}",
            "{_change:delete,no:2,depot:null}",
            "{_change:insert,no:3,depot:Bath}");
    assertThat(ForeignTable.load(directory, "postgres_orders").rows())
        .containsExactlyInAnyOrder("Record(1, Ely)", "Record(3, Bath)");
    assertThat(console.run("verify").exitCode()).isZero();

    sql("DROP TABLE " + TABLE).quietly();
    sync();
    assertThat(shown("postgres_orders")).containsExactlyInAnyOrder("1,Ely,1", "3,Bath,3");
  }

  /** A stream first asks for a signal once it has its place in the log. */
  private List<String> streamedDuringASync(String sql) {
    AtomicBoolean synced = new AtomicBoolean();
    return new Console(directory)
        .export("DB", database.connectionString())
        .signalledWhen(() -> !synced.getAndSet(true) && console.run("sync --once").exitCode() != 0)
        .run(List.of("query", "--plain", "-s", sql))
        .quietly()
        .replace("\"", "")
        .lines()
        .toList();
  }
}
