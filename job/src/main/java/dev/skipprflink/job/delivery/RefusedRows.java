package dev.skipprflink.job.delivery;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Refusal;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Counts;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.RefusalCursor;
import dev.skipprflink.job.log.SegmentNames;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.Totals;
import dev.skipprflink.job.segment.SegmentWriter;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the rows that a destination refused into the log, as deadletters. The log reads them as it
 * would a source: their entry holds how far it has read, so each comes once.
 */
public record RefusedRows(Pipeline pipeline, Log log) {
  private static final Logger LOG = LoggerFactory.getLogger(RefusedRows.class);

  /** The tables whose destination still keeps any. */
  public List<String> waiting() {
    return pipeline
        .routes()
        .of(pipeline.rowTable())
        .map(Destination::tablesWithRefusals)
        .orElse(List.of());
  }

  /** Only a writer may add to the log, so with none the rows wait for the next. */
  void collectBesideTheWriter() {
    try {
      for (String table : waiting()) {
        if (log.refresh().isWriting()) {
          collect(table, log.state().epoch());
        }
      }
    } catch (SkipprException e) {
      LOG.info("Refused rows wait in the sink", e);
    }
  }

  public void collect(String table, Epoch epoch) {
    Destination sink = pipeline.routes().sinkOf(table);
    for (List<Refusal> kept = sink.refusals(table); !kept.isEmpty(); kept = sink.refusals(table)) {
      RefusalCursor read = log.refresh().refusals(table);
      List<Refusal> fresh = kept.stream().filter(each -> each.number() >= read.next()).toList();
      if (!fresh.isEmpty()) {
        commit(table, fresh, read, epoch);
      }
      sink.forgetRefusals(table, kept.get(kept.size() - 1).number());
    }
  }

  private void commit(String table, List<Refusal> refusals, RefusalCursor before, Epoch epoch) {
    String place = pipeline.routes().sinkOf(table).describe(table);
    List<Slice> slices;
    try (SegmentWriter segment =
            new SegmentWriter(log.location().blobs(), SegmentNames.fresh(epoch));
        Decoder decoder =
            new Decoder(
                pipeline.decoding(), log, Clock.systemUTC(), batch -> write(batch, segment))) {
      refusals.forEach(
          refusal ->
              decoder.keep(
                  Deadletter.ofRefused(
                      table,
                      place,
                      refusal.number(),
                      refusal.record(),
                      refusal.reason(),
                      System.currentTimeMillis())));
      decoder.flush();
      slices = segment.finish();
    } catch (IOException e) {
      throw log.location().cannot("write", e);
    }
    // An aggregate that an entry does not list is forgotten.
    List<Totals> unchanged =
        pipeline.decoding().transform().aggregates().stream()
            .map(aggregate -> new Totals(aggregate, List.of(), false))
            .toList();
    Map<String, Position> read =
        before.advance(table, refusals.get(refusals.size() - 1).number() + 1, refusals.size());
    try {
      log.commit(new Change.RowsCommitted(epoch, slices, read, 0, Counts.NONE, unchanged, null));
    } catch (IllegalStateException e) {
      throw new TransientException(
          "Another process has taken these refused rows meanwhile. Run the command again.", e);
    }
    LOG.warn(
        "Rows that {} refused are deadletters. One of them: {}", place, refusals.get(0).reason());
  }

  private void write(RowBatch batch, SegmentWriter segment) {
    try (batch) {
      segment.write(batch);
    } catch (IOException e) {
      throw log.location().cannot("write", e);
    }
  }
}
