package dev.skipprflink.job.delivery;

import dev.skipprflink.job.change.ChangeRows;
import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.PartId;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Volume;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SliceReader;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.util.Collector;

/** Copies a part's batches from the log into files of the destination. */
record PartWriterFunction(LogLocation log, Routes routes, JobFailures failures)
    implements FlatMapFunction<Bundle, WrittenPart> {
  @Override
  public void flatMap(Bundle bundle, Collector<WrittenPart> out) {
    failures
        .call(() -> Parallel.map(bundle.parts(), this::write))
        .forEach(
            (part, receipt) ->
                out.collect(
                    new WrittenPart(
                        part.range(), part.number(), receipt, Volume.of(part.slices().stream()))));
  }

  private String write(Part part) {
    String table = part.range().table();
    Range.Changes changes = part.range().changes();
    // A copy comes in the order of its ranges, which is not worth a sort.
    List<Integer> key = changes == null ? List.of() : changes.tail().key();
    try (Destination.PartWriter writer =
        routes
            .sinkOf(table)
            .openPart(
                table,
                part.schema(),
                key,
                new PartId(
                    Optional.ofNullable(part.range().from()), part.range().to(), part.number()))) {
      if (!part.everyChange().isEmpty()) {
        part.everyChange().forEach(placed -> ChangeRows.forEach(log, placed, writer::write));
      } else if (changes == null) {
        part.slices().forEach(slice -> SliceReader.forEach(log, slice, writer::write));
      } else {
        Fold.of(log, changes.tail()).forEachSurviving(writer::write);
      }
      return writer.finish();
    } catch (DamagedException e) {
      throw part.slices().isEmpty()
          ? e
          : part.range().explain(e, part.slices().get(0), log, routes);
    }
  }
}
