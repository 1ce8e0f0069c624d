package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.job.schema.SchemaAlteration;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What ALTER TABLE makes of a schema, and of the records that come after it. */
class AlteredTablesTest {
  private static final String SAMPLE =
      "{`id`:1,`hub`:`York`,`n`:1,`dims`:{`h`:1,`w`:2},`legs`:[{`km`:1,`to`:`Hull`}],`note`:`x`}";

  /** Such as {@code rename a b}, {@code merge a b}, {@code drop a} or {@code widen a long}. */
  private static Alteration action(String text) {
    String[] words = text.split(" ", -1);
    List<String> column = List.of(words[1].split("\\.", -1));
    List<String> other = List.of(words[words.length - 1].split("\\.", -1));
    return switch (words[0]) {
      case "rename" -> new Alteration.Rename(column, other);
      case "merge" -> new Alteration.Merge(column, other);
      case "widen" -> new Alteration.Widen(column, ColumnType.parse(words[2]));
      default -> new Alteration.Drop(column);
    };
  }

  private static TableSchema alter(TableSchema schema, String... actions) {
    SchemaAlteration alteration =
        new SchemaAlteration("p.t", schema, List.of(1), false, schema.revision() + 1);
    Stream.of(actions).map(AlteredTablesTest::action).forEach(alteration::apply);
    return alteration.schema();
  }

  private static TableSchema withSibling() {
    return Load.after(SAMPLE).decode("{`n`:0.5}").schema();
  }

  @Test
  void aRenamedColumnTakesEachOfItsNamesAndKeepsToTheFastPath() {
    TableSchema schema =
        alter(
            withSibling(),
            "rename HUB site",
            "rename site depot",
            "rename dims_h dims.height",
            "rename legs.km far");
    Load load =
        Load.into(schema)
            .decode(
                "{`hub`:`a`,`dims`:{`h`:1}}",
                "{`site`:`b`,`legs`:[{`km`:2},{`far`:3}]}",
                "{`depot`:`c`,`dims`:{`height`:4}}");

    assertThat(load.rowTexts())
        .containsExactly(
            "{depot=a, dims={height=1}}",
            "{depot=b, legs=[{far=2}, {far=3}]}",
            "{depot=c, dims={height=4}}");
    assertThat(load.decoder.parsedLines()).isZero();
    assertThat(load.schema()).isEqualTo(schema);
  }

  @Test
  void twoNamesInOneRecordMustAgree() {
    Load load =
        Load.into(alter(withSibling(), "rename hub depot"))
            .decode(
                "{`hub`:`a`,`depot`:`a`}",
                "{`hub`:null,`depot`:`b`}",
                "{`depot`:`c`,`hub`:null}",
                "{`hub`:`d`,`depot`:`e`}",
                "{`hub`:5,`depot`:`5`}");

    assertThat(load.rowTexts()).containsExactly("{depot=a}", "{depot=b}", "{depot=c}", "{depot=5}");
    assertThat(load.deadletterColumn("failure_code")).containsExactly("DUPLICATE_FIELD");
  }

  @Test
  void columnsThatSwapNamesKeepTheirKeys() {
    Load load =
        Load.into(alter(withSibling(), "rename hub x", "rename note hub", "rename x note"))
            .decode("{`hub`:`h`,`note`:`n`}");

    assertThat(load.rowTexts()).containsExactly("{note=h, hub=n}");
  }

  @Test
  void aDroppedColumnNeverComesBackWhateverItIsSent() {
    TableSchema schema =
        alter(withSibling(), "drop hub", "drop dims", "drop legs.to", "rename note hub");
    Load load =
        Load.into(schema)
            .decode(
                "{`id`:1,`hub`:{`deep`:[1,`a`]},`dims`:7,`legs`:[{`to`:true,`km`:1}],`note`:`n`}");
    assertThat(load.decoder.parsedLines()).isZero();
    load.decode("{`id`:2,`hub`:`x`,`dims`:{`new`:1},`fresh`:true}", "{`id`:3,`hub`:tru}");

    assertThat(load.rowTexts())
        .containsExactly("{id=1, legs=[{km=1}], hub=n}", "{id=2, fresh=true}");
    assertThat(load.deadletterColumn("failure_code")).containsExactly("INVALID_JSON");
    assertThat(Load.discover(schema, SAMPLE)).isEqualTo(schema);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "merge n n_double | {n_double=1.0};{n_double=2.5} |",
        "merge n_double n | {n=1} | TYPE_MISMATCH",
        "merge n_double note | {n=1};{note=2.5} |",
        "drop n_double | {n=1};{} |",
        "drop n | {n_double=1.0};{n_double=2.5} |",
        "drop n_double;drop n | {};{} |",
        "merge n n_double;merge n_double note | {note=1};{note=2.5} |",
        "merge n_double note;merge note hub;merge n hub | {hub=1};{hub=2.5} |",
        "merge n_double note;drop note | {n=1};{} |",
      })
  void valuesOfASiblingGoWhereItWasMerged(String actions, String rows, String failure) {
    TableSchema schema = alter(withSibling(), actions.split(";", -1));
    Load load = Load.into(schema).decode("{`n`:1}", "{`n`:2.5}");

    assertThat(String.join(";", load.rowTexts())).isEqualTo(rows);
    assertThat(load.deadletterColumn("failure_code"))
        .isEqualTo(Stream.ofNullable(failure).toList());
    assertThat(load.schema()).isEqualTo(schema);
  }

  @Test
  void aSourcesTableFollowsByKeyAndByDeclaredType() {
    Layout before = Load.typed("id:int", "hub:string", "pin:int");
    Load first = new Load(new MemoryRegistry()).send(before, Effect.Kind.CHANGE, "i", "{`id`:1}");
    TableSchema schema =
        alter(first.schema(), "rename id no", "rename hub depot", "drop pin", "widen no long");

    Load load =
        Load.into(schema)
            .send(
                before, Effect.Kind.CHANGE, "ud", "{`id`:1,`hub`:`a`,`pin`:9}", "{`id`:2,`pin`:9}")
            .send(
                Load.typed("id:int", "depot:string", "pin:date"),
                Effect.Kind.CHANGE,
                "i",
                "{`id`:3,`depot`:`b`,`pin`:`2031-03-09`}");

    assertThat(load.rowTexts()).containsExactly("{no=1, depot=a}", "{no=2}", "{no=3, depot=b}");
    assertThat(Load.describe(load.schema())).isEqualTo("no:long, depot:string");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rename hbu x | 'hbu' does not exist. Did you mean 'hub'?",
        "rename hub NOTE | a column 'NOTE' already exists",
        "rename hub hub | has that name already",
        "rename hub dims.hub | cannot move into another record",
        "rename dims.h legs.h | cannot move into another record",
        "rename hub note.x | 'note' is not a record",
        "merge hub hub | into itself",
        "merge hub dims.h | not fields of the same record",
        "merge n note | would go to its sibling 'n_double'",
        "merge id n | part of the key",
        "drop id | part of the key",
        "drop dims.h;drop dims.w | last field of its record. Drop the record, 'dims'",
        "widen n int | cannot promote long to int",
        "widen n string | cannot promote long to string",
        "widen legs long | cannot promote array<record> to long",
      })
  void aRefusalNamesItsCause(String actions, String message) {
    assertThatThrownBy(() -> alter(withSibling(), actions.split(";", -1)))
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll("Cannot alter p.t", message, "Nothing was changed");
  }

  @Test
  void theElementsOfAnArrayAreWidened() {
    Load load =
        new Load(new MemoryRegistry())
            .send(Load.typed("id:int", "ns:[int]"), Effect.Kind.CHANGE, "i", "{`id`:1}");

    assertThat(Load.describe(alter(load.schema(), "widen ns long"))).isEqualTo("id:int, ns:[long]");
  }

  @Test
  void anAccentMayBeTypedAsACharacterOfItsOwn() {
    TableSchema schema = Load.after("{`id`:1,`dépôt`:2}").schema();

    assertThat(Load.describe(alter(schema, "drop de\u0301po\u0302t"))).isEqualTo("id:long");
  }

  @Test
  void aFlattenedFieldAnswersToItsDottedPath() {
    TableSchema flat = Load.after("{`id`:1,`dims_h`:2}").schema();

    assertThat(Load.describe(alter(flat, "rename dims.h dims.height")))
        .isEqualTo("id:long, dims_height:long");
  }

  @Test
  void afterAnyAlterationsTheScannerAgreesWithTheParserAndNoColumnIsAdded() {
    int altered = 0;
    for (int seed = 0; seed < Integer.getInteger("seeds", 60); seed++) {
      RandomJson json = new RandomJson(seed);
      TableSchema original = json.schema();
      TableSchema schema = alterAtRandom(original, new Random(seed));
      altered += schema.equals(original) ? 0 : 1;
      Load scanned = Load.into(schema);
      Load parsed = Load.into(schema);
      parsed.decoder.disableScanner();
      for (int line = 0; line < 40; line++) {
        byte[] bytes = json.ordinaryLine(original);
        scanned.decode(bytes);
        parsed.decode(bytes);
      }

      assertThat(scanned.rows).as("seed %d", seed).hasSize(40).isEqualTo(parsed.rows);
      assertThat(scanned.decoder.parsedLines()).as("seed %d", seed).isZero();
      assertThat(parsed.schema()).as("seed %d", seed).isEqualTo(schema);
    }
    assertThat(altered).isGreaterThan(40);
  }

  private static TableSchema alterAtRandom(TableSchema original, Random random) {
    TableSchema schema = original;
    for (int step = 0; step < 6; step++) {
      List<String> paths = List.copyOf(schema.fieldPaths().values());
      String path = paths.get(random.nextInt(paths.size()));
      try {
        schema =
            alter(
                schema,
                random.nextBoolean()
                    ? "drop " + path
                    : "rename "
                        + path
                        + " "
                        + List.of("a", "id", "r" + step).get(random.nextInt(3)));
      } catch (SkipprException refused) {
        assertThat(refused).hasMessageEndingWith("Nothing was changed.");
      }
    }
    return schema;
  }
}
