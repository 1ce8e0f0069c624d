package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigSchemaTest {
  private static final JsonSchemaFactory VALIDATORS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7);
  private static final Pattern EXAMPLE = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);
  private static final Pattern WHOLE_FILE =
      Pattern.compile("(?m)^(skippr|pipelines|data_sources|data_sinks):");

  @TempDir static Path directory;
  private static String printed;
  private static JsonSchema schema;

  @BeforeAll
  static void printSchema() {
    printed = new Console(directory).run("config-schema").quietly();
    schema = VALIDATORS.getSchema(printed);
  }

  @Test
  void itIsASchemaWithDescriptionsDefaultsAndChoices() {
    // The validator carries the draft's own schema, and fetches nothing.
    assertThat(
            VALIDATORS
                .getSchema(SchemaLocation.of("classpath:draft-07/schema"))
                .validate(printed, InputFormat.JSON))
        .isEmpty();
    JsonNode key =
        InFolder.json(printed)
            .at("/properties/pipelines/additionalProperties/properties/type_conflict");
    assertThat(key.get("description").asText()).isNotBlank();
    assertThat(key.get("default").asText()).isEqualTo("deadletter");
    assertThat(key.at("/anyOf/0/enum")).hasToString("[\"deadletter\",\"sibling\"]");
  }

  @Test
  void everyDocumentedFileIsValid() throws IOException {
    Path root = Path.of(System.getProperty("project.root"));
    List<String> examples =
        new ArrayList<>(List.of(Files.readString(root.resolve("examples/bikehire/skippr.yml"))));
    try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
      for (Path page :
          Stream.concat(docs.filter(Files::isRegularFile), Stream.of(root.resolve("README.md")))
              .toList()) {
        EXAMPLE
            .matcher(Files.readString(page))
            .results()
            .map(match -> match.group(1))
            .filter(WHOLE_FILE.asPredicate())
            .forEach(examples::add);
      }
    }

    assertThat(examples)
        .hasSizeGreaterThan(4)
        .allSatisfy(
            example ->
                assertThat(schema.validate(example, InputFormat.YAML)).as(example).isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | skippr: {workspace: 2024, tenant: null, skipprd_el_storage_mode: "${SET}"}
          true  | pipelines: {p: {sync_frequency_seconds: "900", chaos_mode: "Off", transform: }}
          true  | schema_sinks: {s: {Duckdb: {}, version: 1}}
          true  | data_sinks: {s: {Synapse: {any: thing}}}
          false | pipeline: {}
          false | pipelines: {p: {data_snk: x}}
          false | pipelines: {a.b: {}}
          false | pipelines: {p: {sync_frequency_seconds: -1}}
          false | pipelines: {p: {sync_frequency_seconds: soon}}
          false | pipelines: {p: {chaos_mode: maybe}}
          false | pipelines: {p: {type_conflict: drop}}
          false | pipelines: {p: {transform: {ops: [{filtr: x}]}}}
          false | data_sources: {s: {}}
          false | data_sources: {s: {file: {path: x}}}
          false | data_sources: {s: {File: {}}}
          false | data_sources: {s: {File: {path: [x]}}}
          false | data_sinks: {s: {Duckdb: {warehouse: x}, SkipprLake: {warehouse: x}}}
          """)
  void itAgreesWithTheLoader(boolean valid, String file) throws IOException {
    Files.writeString(directory.resolve("skippr.yml"), file);

    assertThat(schema.validate(file, InputFormat.YAML).isEmpty()).isEqualTo(valid);
    assertThat(
            new Console(directory)
                .export("SET", "local")
                .run("doctor")
                .err()
                .contains("config failed"))
        .isNotEqualTo(valid);
  }

  @Test
  void aSecretMustBeAReference() {
    String file =
        "data_sinks: {s: {SkipprLake: {warehouse: x, object_store: {type: r2, secret_access_key: '%s'}}}}";

    assertThat(schema.validate(file.formatted("${KEY}"), InputFormat.YAML)).isEmpty();
    assertThat(schema.validate(file.formatted("plain"), InputFormat.YAML)).isNotEmpty();
  }
}
