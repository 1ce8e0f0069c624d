package dev.skipprflink.job.delivery;

import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.schema.TableSchema;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/** The share of a range that one writer turns into files. */
record Part(Range range, int number, TableSchema schema, List<Slice> slices)
    implements SourceSplit, Serializable {
  @Override
  public String splitId() {
    return range.table() + "/" + range.sequence() + "/" + number;
  }
}
