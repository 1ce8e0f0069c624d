package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.connector.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the generated files current. With SKIPPR_REGENERATE set, it writes them first. */
class GeneratedFilesTest {
  private static final Path DOCS = Path.of(System.getProperty("project.root"), "docs");
  private static final String REMEDY = "is out of date; run tools/regenerate";

  @Test
  void theJsonSchemaIsCurrent(@TempDir Path directory) throws IOException {
    assertCurrent(
        DOCS.resolve("skippr.schema.json"), new Console(directory).run("config-schema").quietly());
  }

  @Test
  void thePageOfStatementsIsCurrent(@TempDir Path directory) throws IOException {
    assertCurrent(DOCS.resolve("statements.md"), new Console(directory).run("sql-help").quietly());
  }

  @Test
  void eachConnectorHasACurrentPage() throws IOException {
    Path folder = Files.createDirectories(DOCS.resolve("connectors"));
    Map<String, String> pages = ConnectorPages.of(new Connectors().types());
    for (Map.Entry<String, String> page : pages.entrySet()) {
      assertCurrent(folder.resolve(page.getKey()), page.getValue());
    }
    assertThat(folder.toFile().list())
        .as("the pages; delete that of a connector that is gone")
        .containsExactlyInAnyOrderElementsOf(pages.keySet());
  }

  @Test
  void thePythonClassesAreCurrent() throws IOException {
    Path folder = DOCS.resolveSibling("python/src/skippr");
    PythonClasses classes = new PythonClasses(new Connectors().types());
    assertCurrent(folder.resolve("_generated.py"), classes.module());
    assertCurrent(folder.resolve("_generated.pyi"), classes.stub());
  }

  private static void assertCurrent(Path file, String content) throws IOException {
    if (System.getenv("SKIPPR_REGENERATE") != null) {
      Files.writeString(file, content);
    }
    assertThat(Files.exists(file) && Files.readString(file).equals(content))
        .withFailMessage("%s %s", file, REMEDY)
        .isTrue();
  }
}
