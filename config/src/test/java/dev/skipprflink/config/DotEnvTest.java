package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DotEnvTest extends ProjectTest {
  static Stream<String[]> assignments() {
    return Stream.of(
        new String[][] {
          {"export A=1", "1"},
          {"export A\n  A = two words \t# note\r\n", "two words"},
          {"A=", ""},
          {"A= # note", ""},
          {"A=#a#b=c$B\\n", "#a#b=c$B\\n"},
          {"A='${B} \\n \"#' # note", "${B} \\n \"#"},
          {"A=\"\\\"\\n\\${B}\\d\"", "\"\n${B}\\d"},
          {"A=\"one\r\ntwo\"", "one\ntwo"},
          {"B=b\nA=${B}/\"c\"", "b/\"c\""},
          {"\uFEFFA=é", "é"}
        });
  }

  @ParameterizedTest
  @MethodSource("assignments")
  void readsAnAssignment(String text, String value) {
    assertThat(project.file(".env", text).load().environment().get("A")).contains(value);
  }

  @Test
  void anySingleQuotedValueIsKeptAsWritten() {
    Random random = new Random(7);
    String alphabet = "ab \t\n\"\\#=${}é";
    Map<String, String> values = new HashMap<>();
    StringBuilder file = new StringBuilder();
    for (int i = 0; i < 500; i++) {
      String value =
          random
              .ints(random.nextInt(12), 0, alphabet.length())
              .mapToObj(at -> alphabet.substring(at, at + 1))
              .collect(Collectors.joining());
      values.put("V" + i, value);
      file.append("V").append(i).append("='").append(value).append("'\n");
    }
    assertThat(project.file(".env", file.toString()).load().environment().asMap())
        .isEqualTo(values);
  }

  @Test
  void anUnknownReferenceIsKeptWithAWarning() {
    Config config = project.file(".env", "A=x${NOPE}").load();
    assertThat(config.environment().get("A")).contains("x${NOPE}");
    assertThat(config.warnings())
        .singleElement()
        .asString()
        .contains("kept as written", ".env:1")
        .doesNotContain("NOPE");
  }

  @Test
  void everyBadLineIsReported() {
    assertThat(project.file(".env", "A='1\n2'\nB: 1\nC=“x”\nD='open\n").errors())
        .satisfiesExactly(
            error -> assertThat(error).contains("expected NAME=value", ".env:3"),
            error -> assertThat(error).contains("curly quotes", ".env:4"),
            error -> assertThat(error).contains("never closed", ".env:5"));
  }

  @Test
  void expansionIsBounded() {
    assertThat(project.file(".env", "A=x\n" + "A=${A}${A}\n".repeat(40)).errors())
        .first()
        .asString()
        .contains("limit of 1 MiB");
  }

  @Test
  void aVirtualEnvironmentIsNotAnEnvFile() {
    assertThat(project.file(".env/pyvenv.cfg", "home = /usr").load().environment().asMap())
        .isEmpty();
  }
}
