package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.log.EntryRef;
import dev.skipprflink.job.log.Marker;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PipelinePropertiesTest {
  /** As version 1 stored them. */
  private static final Map<String, String> STORED =
      Map.of(
          "skippr.marker.depot/parcels",
          """
          {"version":1,"crc32c":"94772b74","content":{"logId":"eb8fc62b-1b3d-4525-9450-0c4eecb5b349",\
          "entry":{"number":3,"id":"f6f0dc63-f23a-45f0-afac-a43f667010d0"}}}""",
          "skippr.columns.depot/parcels",
          """
          {"version":1,"crc32c":"c74f7333","content":{"links":[{"column":1,"source":"n","field":1},\
          {"column":2,"source":"r","field":2},{"column":3,"source":"l","field":3},\
          {"column":4,"source":"element","field":4}]}}""");

  @Test
  void storedPropertiesAreRead() {
    PipelineProperties properties = new PipelineProperties(new PipelineId("depot", "parcels"));

    assertThat(properties.marker(STORED, "t"))
        .contains(
            new Marker(
                "eb8fc62b-1b3d-4525-9450-0c4eecb5b349",
                new EntryRef(3, "f6f0dc63-f23a-45f0-afac-a43f667010d0")));
    assertThat(properties.links(STORED, "t")).hasSize(4).contains(new ColumnLinks.Link(3, "l", 3));
  }

  @Test
  void noTwoPipelinesShareAKey() {
    assertThat(new PipelineProperties(new PipelineId("a/b", "c")).markerKey())
        .isNotEqualTo(new PipelineProperties(new PipelineId("a", "b/c")).markerKey());
  }
}
