package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileSearchTest extends ProjectTest {
  @Test
  void eachCandidateBeatsThoseAfterIt() {
    for (String name :
        List.of(
            "skipprd.json",
            "skipprd.toml",
            "skipprd.yaml",
            "skipprd.yml",
            "skippr.yaml",
            "skippr.yml")) {
      assertThat(project.file(name, "").load().file()).contains(directory.resolve(name));
    }
    project.file("a.yml", "").variable("SKIPPR_CONFIG_FILE", "a.yml");
    assertThat(project.load().file()).contains(directory.resolve("a.yml"));
    project.file("b.yml", "").flags(Overrides.NONE.withConfigFile(Path.of("b.yml")));
    assertThat(project.load().file()).contains(directory.resolve("b.yml"));
    assertThat(project.load().warnings()).isEmpty();
  }

  @Test
  void aMissingNamedFileIsAnErrorUnlessAnotherIsFound() {
    project.flags(Overrides.NONE.withConfigFile(Path.of("prod.yml")));
    String missing =
        "config file '" + directory.resolve("prod.yml") + "' does not exist (flag --config)";
    assertThat(project.errors()).containsExactly(missing);
    assertThat(project.yaml("").load().warnings())
        .containsExactly(missing + "; using '" + directory.resolve("skippr.yml") + "' instead");
  }

  @Test
  void aDirectoryIsNotAConfigFile() {
    assertThat(project.file("conf/x", "").variable("SKIPPR_CONFIG_FILE", "conf").errors())
        .containsExactly("this is a directory; name the file in it (conf)");
  }

  @Test
  void withNoFileNoPipelineIsDefined() {
    assertThat(project.load().pipelineNames()).isEmpty();
    assertThatThrownBy(project::parcels)
        .hasMessageContainingAll("Pipeline 'parcels' not found", "not defined", "no skippr.yml");
  }

  @Test
  void envFilesAreBesideTheConfigButPathsAreAgainstTheWorkingDirectory() {
    project
        .file("conf/a.yml", Project.MINIMAL)
        .file("conf/.env", "DATA_DIR=state")
        .file(".env", "DATA_DIR=no");
    assertThat(project.variable("SKIPPR_CONFIG_FILE", "conf/a.yml").parcels().dataDir())
        .isEqualTo(directory.resolve("state"));
  }
}
