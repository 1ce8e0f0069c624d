package dev.skipprflink.sql.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.ddl.Batch;
import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.dialect.Statement;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationFileTest {
  private static final String UP = "ALTER TABLE p.t RENAME COLUMN a TO b";
  private static final String DOWN = "ALTER TABLE p.t RENAME COLUMN b TO a";

  private static MigrationFile parse(String text) {
    return MigrationFile.parse(Path.of("1.sql"), text);
  }

  @Test
  void eachActionIsRead() {
    MigrationFile file =
        parse(
            """
            alter table "north-hub".t rename column dims."h; 1" to `a``b`;
            ALTER TABLE p MERGE COLUMN a INTO b;;
            ALTER SCHEMA p DROP COLUMN drop; -- a comment; with a semicolon
            ALTER TABLE p ALTER COLUMN a SET DATA TYPE double precision;
            ALTER TABLE p ALTER COLUMN a TYPE decimal(20, 2) -- and no end""");

    assertThat(file.up().get(0).pipeline()).isEqualTo("north-hub");
    assertThat(file.up())
        .extracting(Statement.Alter::namespace)
        .startsWith(Optional.of("t"), Optional.empty());
    assertThat(file.up())
        .extracting(Statement.Alter::action)
        .containsExactly(
            new Alteration.Rename(List.of("dims", "h; 1"), List.of("a`b")),
            new Alteration.Merge(List.of("a"), List.of("b")),
            new Alteration.Drop(List.of("drop")),
            new Alteration.Widen(List.of("a"), ColumnType.DOUBLE),
            new Alteration.Widen(List.of("a"), ColumnType.decimal(20, 2)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- migrate:up\nUP;\n-- migrate:down\nDOWN;\n",
        "UP\n  --MIGRATE: Down  \nDOWN",
        "-- migrate the hub\n-- +migrate Up\nUP;\n-- +migrate Down\nDOWN;",
        "-- migrate:down\nDOWN;\n-- migrate:up transaction:false\nUP;"
      })
  void markersAreFoundAsPeopleWriteThem(String text) {
    MigrationFile file = parse(text.replace("UP", UP).replace("DOWN", DOWN));

    assertThat(file.up()).containsExactly((Statement.Alter) Statement.parse(UP));
    assertThat(file.down()).containsExactly((Statement.Alter) Statement.parse(DOWN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "UP;\\n-- migrate:dwon\\nDOWN | line 2 has the marker '-- migrate:dwon'",
        "UP; -- migrate:down\\nDOWN | line 1 has the marker '-- migrate:down'",
        "-- migrate:up\\nUP;\\n-- migrate:up\\nUP | line 3 has the marker",
        "-- migrate:down\\nDOWN | no statement in its up part",
        "ALTER TABLE p DROP COLUMN a;\\n-- migrate:down\\nDOWN | cannot be undone",
        "UP;\\n\\nDROP TABLE p | the statement on line 3 is not ALTER TABLE",
        "UP\\nDOWN | line 2, column 1: expected the end of the statement",
        "UP;\\n-- migrate:down\\n  ALTER TABLE p RENAME COLUMN a b | line 3, column 33: expected TO, but found b",
        "ALTER TABLE north-hub DROP COLUMN a | takes double quotes",
        "ALTER TABLE p ADD COLUMN a INT | metadata apply add columns",
        "ALTER TABLE p ALTER COLUMN a TYPE decimal(39) | 1 to 38 digits",
        "ALTER TABLE p ALTER COLUMN a TYPE | but the statement ends",
      })
  void aFaultIsPlacedInTheFile(String text, String message) {
    assertThatThrownBy(
            () -> parse(text.replace("UP", UP).replace("DOWN", DOWN).replace("\\n", "\n")))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theStoredChecksumStaysTheSame() {
    Batch.Step step = new Batch.Step("T", new Alteration.Rename(List.of("A"), List.of("b")));

    assertThat(Batch.ofQuery(step).id()).isEqualTo("query-59588efba3832f5ea6531083d902b223");
  }

  @Test
  void anyJumbleOfItsWordsIsReadOrRefusedClearly() {
    List<String> words =
        List.of(
            ("ALTER TABLE p . t RENAME MERGE DROP COLUMN a TO INTO TYPE decimal ( 3 , ) ; \" ' /* \n--migrate:down\n "
                    + "\n")
                .split(" ", -1));
    Random random = new Random(1);
    int read = 0;
    for (int round = 0; round < 3000; round++) {
      StringBuilder text = new StringBuilder(UP.substring(0, random.nextInt(UP.length() + 1)));
      random
          .ints(random.nextInt(5), 0, words.size())
          .forEach(i -> text.append(' ').append(words.get(i)));
      try {
        read += parse(text.toString()).up().size();
      } catch (SkipprException refused) {
        assertThat(refused.getMessage()).as("%s", text).containsPattern("line \\d|part");
      }
    }
    assertThat(read).isPositive();
  }
}
