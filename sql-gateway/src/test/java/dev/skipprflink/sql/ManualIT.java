package dev.skipprflink.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each statement in docs/sql.md, and expects the output that follows it there. */
class ManualIT {
  private static final Pattern EXAMPLE =
      Pattern.compile("```sql\n(.*?)```\n```(text|json)\n(.*?)```", Pattern.DOTALL);

  @Test
  void theExamplesPrintWhatTheManualShows(@TempDir Path root) throws IOException {
    TestPipeline parcels =
        new TestPipeline(root, "parcels")
            .ingest(
                "{'id':1,'depot':'Leeds','date':'2031-03-09','time':'2031-03-09T10:00:00Z','value':7,'dims':{'height':30.5},'tags':['fragile']}",
                "{'id':2,'depot':'Leeds','date':'2031-03-09','time':'2031-03-09T09:00:00Z','value':1,'dims':{'height':12}}")
            .deliver()
            .ingest(
                "{'id':3,'depot':'York','date':'2031-03-10','time':'2031-03-10T08:30:00.25Z','value':5,'tags':[]}");
    String manual = Files.readString(Path.of(System.getProperty("project.root"), "docs", "sql.md"));
    int run = 0;
    for (Matcher example = EXAMPLE.matcher(manual); example.find(); run++) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      BiConsumer<QueryResult, PrintStream> printer =
          example.group(2).equals("json") ? ResultPrinters::plain : ResultPrinters::table;
      try (QueryResult result = TestPipeline.session(parcels).execute(example.group(1))) {
        printer.accept(result, new PrintStream(bytes, false, UTF_8));
      }
      assertThat(bytes.toString(UTF_8)).isEqualTo(example.group(3));
    }
    assertThat(run).isPositive().isEqualTo(manual.split("```sql", -1).length - 1);
  }
}
