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
  void aWidenedColumnIsReadFromOldFilesAndBatchesEvenIfItPartitions() {
    TestPipeline pipeline =
        new TestPipeline(root, "p")
            .apply(
                "[{'name':'n','type':'int'},{'name':'f','type':'float'},{'name':'d','type':'decimal(3,1)'},{'name':'l','type':'array<int>'}]");
    pipeline.ingest("{'n':0}").deliver();
    pipeline
        .lake()
        .load("p")
        .orElseThrow()
        .table()
        .updateSpec()
        .addField("n")
        .addField("f")
        .addField("d")
        .commit();
    pipeline
        .ingest("{'n':1,'f':0.5,'d':1.5,'l':[1]}")
        .deliver()
        .reclaim()
        .ingest("{'n':-2,'f':-0.25,'d':-2.5,'l':[-2]}")
        .apply(
            "[{'name':'n','type':'long'},{'name':'f','type':'double'},{'name':'d','type':'decimal(30,1)'},{'name':'l','type':'array<long>'}]")
        .ingest("{'n':3000000000,'f':1e100,'d':12345678901234567890.5,'l':[3000000000]}");
    String[] expected = {
      "1|0.5|1.5|[1]",
      "-2|-0.25|-2.5|[-2]",
      "3000000000|1.0E100|12345678901234567890.5|[3000000000]"
    };
    String sql =
        "SELECT * FROM p WHERE n <> 0 AND n < 4000000000 AND f < 1e200 AND d > -1000.5 ORDER BY d";

    assertThat(TestPipeline.lines(TestPipeline.session(pipeline).execute(sql)))
        .containsExactlyInAnyOrder(expected);
    pipeline.deliver().reclaim();
    assertThat(TestPipeline.lines(TestPipeline.session(pipeline).execute(sql)))
        .containsExactlyInAnyOrder(expected);
  }
}
