package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A declared change reads the same before and after the delivery that brings it to the table. */
class ChangedSchemaIT {
  @TempDir Path root;

  @Test
  void aReplacedColumnKeepsItsValues() {
    TestPipeline pipeline =
        new TestPipeline(root, "p")
            .ingest("{'n':1,'r':{'x':2}}")
            .deliver()
            .reclaim()
            .ingest("{'n':3}")
            .apply("[{'name':'n','type':'string'},{'name':'r','type':'boolean'}]")
            .ingest("{'n':'a','r':true}");
    List<String> expected =
        List.of("null|1|null|{\"x\":2}", "null|3|null|null", "a|null|true|null");

    assertThat(pipeline.rows()).isEqualTo(expected);
    assertThat(pipeline.deliver().reclaim().rows()).isEqualTo(expected);
  }

  @Test
  void aWidenedDecimalIsReadFromOldFilesAndBatchesEvenIfItPartitions() {
    String fields =
        "[{'name':'p','type':'%1$s'},{'name':'d','type':'%1$s'},{'name':'l','type':'array<%1$s>'}]";
    TestPipeline pipeline =
        new TestPipeline(root, "p")
            .apply(fields.formatted("decimal(3,1)"))
            .ingest("{'p':0,'d':0}")
            .deliver();
    pipeline.lake().load("p").orElseThrow().table().updateSpec().addField("p").commit();
    pipeline
        .ingest("{'p':1,'d':1.5,'l':[1]}")
        .deliver()
        .reclaim()
        .ingest("{'p':-2,'d':-2.5,'l':[-2]}")
        .apply(fields.formatted("decimal(30,1)"))
        .ingest("{'p':1e20,'d':1000.5,'l':[1000]}");
    String[] expected = {
      "-2.0|-2.5|[-2.0]", "1.0|1.5|[1.0]", "100000000000000000000.0|1000.5|[1000.0]"
    };
    String sql = "SELECT * FROM p WHERE p <> 0 AND d > -1000.5 ORDER BY d";

    assertThat(TestPipeline.lines(TestPipeline.session(pipeline).execute(sql)))
        .containsExactly(expected);
    pipeline.deliver().reclaim();
    assertThat(TestPipeline.lines(TestPipeline.session(pipeline).execute(sql)))
        .containsExactly(expected);
  }
}
