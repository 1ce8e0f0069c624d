package dev.skipprflink.connector.iceberg;

import dev.skipprflink.job.connector.PipelineId;
import org.apache.iceberg.Table;

/** A table as a reader sees it who is none of the pipelines that may fill it. */
public final class AnyTable {
  /** No pipeline has an empty name, so no table has a marker or links for this one. */
  private static final PipelineProperties READER = new PipelineProperties(new PipelineId("", ""));

  private AnyTable() {}

  /** {@code description} names the table in errors. */
  public static LakeTable of(Table table, String description) {
    return new LakeTable(table, READER, description);
  }
}
