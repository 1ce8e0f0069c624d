package dev.skipprflink.job.ingest;

import dev.skipprflink.job.connector.AdoptingSchemas;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.flink.BarrierOperator;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.SharedSchemas;
import dev.skipprflink.job.log.Volume;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.metrics.TaskTraffic;
import java.util.HashMap;
import java.util.Map;

/** Turns chunks into batches of rows and deadletters. Schema changes go straight to the log. */
final class DecodeOperator extends BarrierOperator<EpochChunk, Decoded> {
  private static final long serialVersionUID = 1L;

  private final LogLocation location;
  private final Decoding decoding;
  private final Routes routes;

  private transient SharedSchemas schemas;
  private transient Intake intake;
  private transient boolean pastBarrier;
  private transient long refreshedNanos;
  private transient Epoch epoch;
  private transient Map<String, Position> positions;
  private transient long sourceBytes;

  DecodeOperator(Pipeline pipeline, JobFailures failures) {
    super(failures);
    this.location = pipeline.log();
    this.decoding = pipeline.decoding();
    this.routes = pipeline.routes();
  }

  @Override
  protected void process(EpochChunk value) {
    long now = System.nanoTime();
    if (intake == null) {
      epoch = value.epoch();
      positions = new HashMap<>();
      schemas = SharedSchemas.open(location, epoch);
      intake =
          new Intake(
              decoding,
              new AdoptingSchemas(decoding, routes, schemas),
              batch -> emit(new Decoded.Rows(epoch, batch)));
      refreshedNanos = now;
    } else if (pastBarrier || now - refreshedNanos >= Decoder.SCHEMA_LEASE.toNanos()) {
      intake.decoder().refresh();
      refreshedNanos = now;
    }
    pastBarrier = false;
    Chunk chunk = value.chunk();
    intake.decoder().decode(chunk.lines());
    intake.decoder().skip(chunk.skipped());
    positions.merge(chunk.key(), chunk.position(), Position::merge);
    sourceBytes += chunk.sourceBytes();
  }

  @Override
  protected void flush() {
    pastBarrier = true;
    if (intake != null && !positions.isEmpty()) {
      Intake.Figures figures = intake.flush();
      emit(new Decoded.Covered(epoch, positions, sourceBytes, figures));
      TaskTraffic.received(this, new Volume(figures.counts().records(), sourceBytes));
      positions = new HashMap<>();
      sourceBytes = 0;
    }
  }

  @Override
  public void close() throws Exception {
    if (intake != null) {
      JobFailures.cleanUp(intake::close);
    }
    if (schemas != null) {
      schemas.close();
    }
    super.close();
  }
}
