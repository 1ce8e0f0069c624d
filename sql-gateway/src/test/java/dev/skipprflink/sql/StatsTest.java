package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatsTest {
  @TempDir Path root;
  private TestPipeline pipeline;

  @BeforeEach
  void create() {
    pipeline = new TestPipeline(root, "p");
  }

  @Test
  void fieldsAtAnyDepthAreCountedOverLakeAndLog() {
    pipeline
        .ingest(
            "{'n':5,'r':{'d':1.5,'ok':true},'tags':['b',null],'at':'2031-03-09T10:00:00.000001Z'}")
        .deliver()
        .ingest(
            "{'n':-2,'r':{'d':'NaN','ok':false},'tags':[]}",
            "{'tags':['😀','\uffff'],'a.b':'2031-01-02'}",
            "oops");

    assertThat(stats("p"))
        .isEqualTo(
            """
            {'pipeline':'p','namespaces':[{'name':'p','rows':3,'fields':[\
            {'name':'n','type':'BIGINT','values':2,'nulls':1,'min':-2,'max':5},\
            {'name':'r','type':'ROW','values':2,'nulls':1},\
            {'name':'r.d','type':'DOUBLE','values':2,'nulls':1,'min':1.5,'max':1.5,'nans':1},\
            {'name':'r.ok','type':'BOOLEAN','values':2,'nulls':1,'min':false,'max':true,'trues':1},\
            {'name':'tags','type':'ARRAY<STRING>','values':3,'nulls':0,'min_length':0,'max_length':2},\
            {'name':'tags[]','type':'STRING','values':3,'nulls':1,'min':'b','max':'😀','min_bytes':1,'max_bytes':4},\
            {'name':'at','type':'TIMESTAMP_LTZ(6)','values':1,'nulls':2,\
            'min':'2031-03-09T10:00:00.000001Z','max':'2031-03-09T10:00:00.000001Z'},\
            {'name':'\\'a.b\\'','type':'DATE','values':1,'nulls':2,'min':'2031-01-02','max':'2031-01-02'}]}]}""");
  }

  @Test
  void replacedAndDeletedRowsDoNotCount() {
    List<Column> columns =
        List.of(Column.of(1, "id", ColumnType.LONG), Column.of(2, "w", ColumnType.decimal(5, 2)));
    List<String> key = List.of("id");
    pipeline
        .send(
            columns,
            key,
            Effect.Kind.CHANGE,
            "iii",
            "{'id':1,'w':9}",
            "{'id':2,'w':2}",
            "{'id':3,'w':0}")
        .deliver()
        .send(columns, key, Effect.Kind.CHANGE, "ud", "{'id':1,'w':1.25}", "{'id':3}");

    assertThat(stats("p.p")).contains("'rows':2", "'values':2,'nulls':0,'min':1.25,'max':2.00}");
  }

  @Test
  void aWideTableWithLongTextGivesOnlyItsStart() {
    pipeline.namespace("other").ingest("{'a':1}");
    pipeline
        .namespace("wide")
        .ingest(
            IntStream.range(0, 1100)
                .mapToObj(i -> "'c" + i + "':" + i)
                .collect(Collectors.joining(",", "{'s':'" + "€".repeat(500) + "',", "}")));

    assertThat(stats("p.WIDE"))
        .contains(
            "'max':'" + "€".repeat(341) + "','max_is_cut':true,'min_bytes':1500", "'max':1099}")
        .doesNotContain("other");
    assertThat(stats("p")).contains("'name':'other'", "'name':'wide'");
  }

  @Test
  void itSaysWhatIsMissingAndCanBeCancelled() {
    assertThatThrownBy(() -> stats("p")).hasMessageContaining("Run skipprd sync");
    pipeline.ingest("{'a':1}");

    assertThatThrownBy(() -> stats("p.q")).hasMessageContaining("Table p.q not found");
    assertThatThrownBy(() -> TestPipeline.session(pipeline).execute("SHOW STATS FOR p", () -> true))
        .hasMessageContaining("cancelled");
  }

  private String stats(String name) {
    QueryResult result = TestPipeline.session(pipeline).execute("SHOW STATS FOR " + name);
    assertThat(result.isDocument()).isTrue();
    return TestPipeline.lines(result).get(0).replace('"', '\'');
  }
}
