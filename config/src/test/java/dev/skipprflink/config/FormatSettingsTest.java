package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FormatSettingsTest {
  @Test
  void delimitersAreOneCharacterOrTab() {
    for (String valid : List.of(";", "|", " ", "\t", "\\t", "TAB", "\u0001")) {
      assertThat(problems("utf-8", valid, "d/M/yy")).as(valid).isEmpty();
    }
    for (String invalid : List.of("", "||", "\"", "\n", "x", ".", "\u00a7")) {
      assertThat(problems("utf-8", invalid, "d/M/yy")).as(invalid).containsOnlyKeys("delimiter");
    }
    assertThat(FormatSettings.delimiterOf("\\t")).isEqualTo('\t');
  }

  @Test
  void encodingsMustBeKnown() {
    assertThat(problems("Windows-1252", ",", "d/M/yy")).isEmpty();
    assertThat(problems("ansi?", ",", "d/M/yy")).containsOnlyKeys("encoding");
    assertThat(problems("utf-9", ",", "d/M/yy")).containsOnlyKeys("encoding");
  }

  @Test
  void aDatePatternMustReadAWholeDateAndAllOfItsTime() {
    for (String invalid :
        List.of("", "dd/mm/yyyy", "DD/MM/YYYY", "dd/MM", "%d/%b/%y", "d/M/yy hh:mm", "d/M/yy {")) {
      assertThat(problems("utf-8", ",", invalid)).as(invalid).containsOnlyKeys("date_format");
    }
    assertThat(new DatePattern("d MMM uuuu h:mm a").toIso("9 MAR 2031 1:05 pm"))
        .contains("2031-03-09T13:05");
    assertThat(new DatePattern("dd.MM.yyyy HH:mm XXX").toIso("09.03.2031 10:15 +01:00"))
        .contains("2031-03-09T09:15:00Z");
    assertThat(new DatePattern("dd.MM.yyyy").toIso("31.02.2031")).isEmpty();
  }

  private static Map<String, String> problems(String encoding, String delimiter, String dates) {
    Map<String, String> problems = new HashMap<>();
    new FormatSettings(
            Optional.empty(),
            Optional.of(encoding),
            Optional.of(delimiter),
            Optional.empty(),
            List.of(),
            Optional.of(dates),
            Optional.empty())
        .check(problems::put);
    return problems;
  }
}
