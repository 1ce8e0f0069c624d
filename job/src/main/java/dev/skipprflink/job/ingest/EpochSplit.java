package dev.skipprflink.job.ingest;

import dev.skipprflink.job.log.Epoch;
import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceSplit;

/** A source's own split, with the epoch that handed it out. */
record EpochSplit<SplitT extends SourceSplit & Serializable>(Epoch epoch, SplitT split)
    implements SourceSplit, Serializable {
  @Override
  public String splitId() {
    return split.splitId();
  }
}
