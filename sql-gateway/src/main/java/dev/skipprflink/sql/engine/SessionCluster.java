package dev.skipprflink.sql.engine;

import java.util.Optional;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A Flink cluster in other processes, as far as a query needs one. */
public interface SessionCluster {
  /** Sends our classes along. */
  Job submit(StreamGraph plan);

  /** Closing it cancels the job, unless that has ended. */
  interface Job extends AutoCloseable {
    /** Empty until it has ended. Throws if the cluster is lost, or is to blame for a failure. */
    Optional<JobResult> result();

    /** Whether all its tasks have started. */
    boolean isUp();

    /** Empty if the operator's coordinator cannot answer now. */
    Optional<CoordinationResponse> ask(String operatorUid, CoordinationRequest request);

    @Override
    void close();
  }
}
