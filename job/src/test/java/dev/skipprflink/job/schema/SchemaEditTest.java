package dev.skipprflink.job.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipprflink.config.SkipprException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaEditTest {
  private static final TableSchema SAVED =
      new TableSchema(
          List.of(
              Column.of(1, "n", ColumnType.LONG),
              new Column(2, "N_2", "N", ColumnType.INT, List.of()),
              Column.of(
                  3,
                  "l",
                  ColumnType.ARRAY,
                  Column.of(
                      4,
                      Column.ELEMENT,
                      ColumnType.RECORD,
                      Column.of(5, "x", ColumnType.decimal(5, 2))))),
          5);
  private static final String OTHERS = " N_2<N#2:int l#3:[{x#5:decimal(5,2)}]";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatIsShownIsTakenBackUnchanged(boolean holdsRows) throws JsonProcessingException {
    String shown = new ObjectMapper().writeValueAsString(SchemaJson.show(SAVED.columns()));

    assertThat(apply(SAVED, shown, holdsRows)).isEqualTo(new SchemaEdit.Result(SAVED, List.of()));
  }

  @Test
  void withoutRowsTheListIsReplaced() {
    assertThat(
            describe(
                apply(
                    SAVED,
                    "[{'name':'z','type':'time'},{'name':'n','type':'string'},{'name':'l','type':'array'}]",
                    false)))
        .isEqualTo("z#6:time n#7:string l#3:[{x#5:decimal(5,2)}]");
    assertThat(apply(SAVED, "[]", false).schema()).isEqualTo(new TableSchema(List.of(), 5));
  }

  @Test
  void withRowsAChangedTypeIsANewColumnAndNothingIsDropped() {
    SchemaEdit.Result result =
        apply(SAVED, "[{'name':'n','type':'string','nullable':false}]", true);

    assertThat(describe(result)).isEqualTo("n#6:string n_long<n#1:long" + OTHERS);
    assertThat(result.notes())
        .containsExactly(
            "'n' is a new column, which is null in the rows so far. Their values stay in 'n_long'.",
            "Not listed, but kept since they may hold values: 'N_2', 'l'.",
            "\"nullable\": false is not supported yet, so these stay nullable: 'n'.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'name':'N','type':'bigint'}                   | n#1:long N_2<N#6:long N_2_int<N#2:int l#3:[{x#5:decimal(5,2)}]
      {'name':'n','type':'null'}                     | n#1:long ...
      {'name':'r','type':'record'}                   | n#1:long ...
      {'name':'n_double','type':'double'}            | n#1:long ... n_double<n#6:double
      {'name':'L','type':'uuid'}                     | n#1:long ... L_2<L#6:string
      {'name':'l.element.x','type':'byte'}           | n#1:long ... l.element.x_2<l.element.x#6:int
      {'name':'','type':'Numeric(7, 3)'}             | n#1:long ... unnamed<#6:decimal(7,3)
      {'name':'m','type':'date','source':'n'}        | m<n#6:date n#1:long ...
      {'name':'n','type':'date'},{'name':'n_long','type':'map'} | n#6:date n_long<n#1:long ... n_long_2<n_long#7:string
      {'name':'l','type':'array<long>'}              | n#1:long N_2<N#2:int l#7:[long] l_array<l#3:[{x#5:decimal(5,2)}]
      {'name':'l','type':'array','element':{'type':'struct','fields':[{'name':'x','type':'decimal(9,2)'}]}} | n#1:long N_2<N#2:int l#3:[{x#5:decimal(9,2)}]
      {'name':'l','type':'array','element':{'type':'struct','fields':[{'name':'x','type':'decimal(9,3)'}]}} | n#1:long N_2<N#2:int l#3:[{x#6:decimal(9,3) x_decimal<x#5:decimal(5,2)}]
      """)
  void withRowsEachChangeIsMadeOnce(String fields, String expected) {
    SchemaEdit.Result result = apply(SAVED, "[" + fields + "]", true);

    assertThat(describe(result)).isEqualTo(expected.replace(" ...", OTHERS));
    assertThat(apply(result.schema(), "[" + fields + "]", true).schema())
        .isEqualTo(result.schema());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [{'name':'a'                                  | invalid schema JSON: Unexpected end-of-input at line 1
      [] []                                         | invalid schema JSON: Trailing token at line 1
      {'columns':[]}                                | must contain a "fields" array
      {'namespaces':[]}                             | for the namespace 't'
      [{'type':'int'}]                              | field #1 must have "name"
      [{'name':'a'}]                                | field 'a' must have "field_type"
      [{'name':'a','type':'text'}]                  | unknown field type 'text' for field 'a'
      [{'name':'a','type':'decimal(39,0)'}]         | unknown field type 'decimal(39,0)'
      [{'name':'a','type':'int','nullable':'no'}]   | true or false
      [{'name':'a','type':'int','fields':[]}]       | only if it is a record
      [{'name':'a','type':'int'},{'name':'a'}]      | listed twice
      [{'name':'n','type':'record'}]                | give its record's "fields"
      [{'name':'n','type':'long','source':'m'}]     | "source" cannot change
      """)
  void mistakesAreNamed(String json, String message) {
    assertThatThrownBy(() -> apply(SAVED, json, true))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining(message);
  }

  private static SchemaEdit.Result apply(TableSchema saved, String json, boolean holdsRows) {
    return SchemaEdit.apply(saved, SchemaJson.parse(json.replace('\'', '"'), "t"), holdsRows);
  }

  private static String describe(SchemaEdit.Result result) {
    return describe(result.schema().columns());
  }

  /** Each as {@code name<source#id:type}, with the source only if it is not the name. */
  private static String describe(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                column.name()
                    + (column.name().equals(column.source()) ? "" : "<" + column.source())
                    + "#"
                    + column.id()
                    + ":"
                    + type(column))
        .collect(Collectors.joining(" "));
  }

  private static String type(Column column) {
    return switch (column.kind()) {
      case RECORD -> "{" + describe(column.children()) + "}";
      case ARRAY -> "[" + type(column.element()) + "]";
      default -> column.type().toString();
    };
  }
}
