package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformErrorsTest extends ProjectTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ops: [{}]                    | exactly one of: filter          | ops[0]
          ops: [{filter: ' '}]         | filter needs a condition        | ops[0].filter
          ops: [{project: []}]         | needs at least one column       | ops[0].project
          ops: [{project: [a, a]}]     | project names 'a' twice         | ops[0].project
          ops: [{project: ['']}]       | has an empty column name        | ops[0].project
          ops: [{derive: {}}]          | needs at least one column       | ops[0].derive
          ops: [{derive: {a: ''}}]     | needs an expression for 'a'     | ops[0].derive.a
          ops: [{rename: {}}]          | needs at least one column       | ops[0].rename
          ops: [{rename: {a: ''}}]     | needs a new name for 'a'        | ops[0].rename.a
          ops: [{cast: {}}]            | needs at least one column       | ops[0].cast
          namespace_fields: [a, b]     | expected one text with commas   | namespace_fields
          aggregates: [{id: a, key_fields: [k], ROWS}, {id: a, key_fields: [j], ROWS}] | two aggregates have the id 'a' | aggregates[1].id
          aggregates: [{id: '', key_fields: [k], ROWS}]   | id must not be empty | aggregates[0].id
          aggregates: [{id: a, key_fields: [k, k], ROWS}] | names 'k' twice      | aggregates[0].key_fields
          aggregates: [{id: a, key_fields: [k], measures: {m: {sum: '*'}}}] | sum needs the name | aggregates[0].measures.m.sum
          """)
  void aMistakeIsNamedWithItsPlace(String block, String message, String key) {
    String transform = "transform: {" + block.replace("ROWS", "measures: {n: {count: '*'}}") + "}";

    assertThat(project.yaml(Project.withPipelineKey(transform)).errors())
        .singleElement()
        .asString()
        .contains(message)
        .endsWith("(skippr.yml:4, at pipelines.parcels.transform." + key + ")");
  }
}
