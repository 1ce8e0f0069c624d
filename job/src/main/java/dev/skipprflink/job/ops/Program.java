package dev.skipprflink.job.ops;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;

/** The ops of a pipeline, compiled for one schema. For one thread at a time. */
public interface Program {
  /**
   * What became of a batch. Each input row is kept, failed or filtered.
   *
   * @param vectors one for each column of {@link #output}, which the caller closes. Their names and
   *     ids mean nothing.
   * @param kept the input rows that the vectors hold, in order
   * @param failed the reason for each input row that an expression failed on
   */
  record Outcome(List<FieldVector> vectors, BitSet kept, Map<Integer, String> failed) {}

  /** The columns that come out. Only their names, types and children have a meaning. */
  List<Column> output();

  /** One message for each column that a project, rename or cast names and the input lacks. */
  List<String> skipped();

  /** Takes a batch with exactly the columns of the input schema, and does not take ownership. */
  Outcome apply(RowBatch batch);
}
