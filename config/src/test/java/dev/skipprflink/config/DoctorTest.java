package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DoctorTest extends ProjectTest {
  private List<String> report(Optional<String> pipeline) {
    return Doctor.check(project.load(), pipeline, name -> List.of()).stream()
        .map(check -> check.severity() + " " + check.message())
        .toList();
  }

  @Test
  void passesASoundConfiguration() {
    project.yaml(
        Project.withPipelineKey("data_sink: data_sinks.lake")
            + "data_sinks: {lake: {Duckdb: {warehouse: w}}}\nskippr: {skipprd_el_storage_mode: local}");
    assertThat(report(Optional.empty()))
        .containsExactly(
            "info 1 pipeline(s) configured",
            "info data_sources configured",
            "info data_sinks configured (optional)",
            "info pipeline 'parcels' (source+sink)",
            "info skipprd_el_storage_mode=local");
  }

  @Test
  void failsAnEmptyConfiguration() {
    assertThat(report(Optional.empty()))
        .containsExactly(
            "error no pipelines configured",
            "error data_sources is empty",
            "info no data_sink; WAL is the dataset");
  }

  @Test
  void reportsEachBreachOnceAndCanBeLimitedToOnePipeline() {
    project.yaml(
        Project.MINIMAL.replace("pipelines:", "pipelines:\n  half:") + "  spare: {Kafka: {}}");
    assertThat(report(Optional.empty()))
        .filteredOn(line -> line.startsWith("error"))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("error pipeline 'half': no data_source is set"),
            line -> assertThat(line).startsWith("error connector 'Kafka' is not supported yet"));
    assertThat(report(Optional.of("parcels")))
        .noneMatch(line -> line.startsWith("error"))
        .endsWith(
            "info pipeline 'parcels' (source, WAL-only)",
            "info skipprd_el_storage_mode=s3 (no bucket is set, so schemas stay local)");
  }

  @Test
  void suggestsTheNearestPipeline() {
    List<Check> checks =
        Doctor.check(
            project.yaml(Project.MINIMAL).load(), Optional.of("parcel"), name -> List.of());
    Check last = checks.get(checks.size() - 1);
    assertThat(last.ok()).isFalse();
    assertThat(last.message())
        .startsWith("Pipeline 'parcel' not found")
        .endsWith("Did you mean 'parcels'?");
    assertThat(last.suggestedFix()).contains("skipprd doctor --pipeline parcels");
  }
}
