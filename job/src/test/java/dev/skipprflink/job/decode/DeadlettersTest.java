package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.schema.TableSchema;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlettersTest {
  @Test
  void aBadLineIsKeptWithItsPlaceAndItsNeighboursLand() {
    Load load =
        Load.after("{`id`:1}")
            .decode("{`id`:1}", "")
            .decode("{`id`:2}", "{`id`:`x`}\r", "{`id`:3}");

    assertThat(load.rowTexts()).containsExactly("{id=1}", "{id=2}", "{id=3}");
    assertThat(load.registry.schema(Load.DEADLETTERS)).isEqualTo(Deadletter.SCHEMA);
    assertThat(load.deadletters)
        .containsExactly(
            Map.of(
                "id", "4d49c75403e5e0473b3a4574c1aa3aed",
                "namespace", "events",
                "record", "{\"id\":\"x\"}",
                "error", "Field 'id' expects long, but got \"x\"",
                "failure_code", "TYPE_MISMATCH",
                "processed_time", Load.NOW.toEpochMilli(),
                "source_uri", "file:///in/a.jsonl",
                "offset_key", "a.jsonl",
                "offset_pos", 18L));
  }

  @Test
  void thereIsNoDeadletterTableUntilOneIsNeeded() {
    Load load = Load.after("{`id`:1}").decode("{`id`:1}");

    assertThat(load.registry.schema(Load.DEADLETTERS)).isEqualTo(TableSchema.EMPTY);
  }

  @Test
  void bytesThatAreNotUtf8AreKeptAsBase64() {
    byte[] latin1 = {'{', '"', 's', '"', ':', '"', (byte) 0xE9, '"', '}'};

    Load load = Load.after("{`s`:`x`}").decode(latin1).decode("{`s`:`\\ud800`}", "\uFFFD");

    assertThat(load.deadletterColumn("failure_code"))
        .containsExactly("INVALID_UNICODE", "INVALID_UNICODE", "INVALID_JSON");
    assertThat(load.deadletterColumn("record_base64"))
        .containsExactly(Base64.getEncoder().encodeToString(latin1), null, null);
  }

  @Test
  void errorsNameThePlaceAndTheValue() {
    Load load =
        Load.after("{`r`:{`l`:[{`d`:`2031-03-09`}]},`n`:[1]}")
            .decode("{`r`:{`l`:[{`d`:`2024-05-06xyz`}]}}", "{`n`:[1,`\u009b`]}", "[1, 2]", "{} {}");

    assertThat(load.deadletterColumn("error"))
        .containsExactly(
            "Field 'r.l[].d' expects date, but got \"2024-05-06xyz\"",
            "Field 'n[]' expects long, but got \"\\u009b\"",
            "A record must be a JSON object, but got [1,2]",
            "Invalid JSON near character 4: more follows the end of the first value");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{`id`:",
        "{`id`:1",
        "{`id`:[1}",
        "{`id`:NaN}",
        "{`id`:+1}",
        "{/*c*/}",
        "{}}",
        "\u001e{}",
        "{`id`:1,}",
        "{'id':1}",
        "{`id`:007}"
      })
  void syntaxErrorsDoNotSpeakOfTheParser(String line) {
    Load load = Load.into(TableSchema.EMPTY).decode(line);

    assertThat(load.deadletterColumn("failure_code")).containsExactly("INVALID_JSON");
    assertThat((String) load.deadletters.get(0).get("error")).doesNotContain("Feature", "Source");
  }
}
