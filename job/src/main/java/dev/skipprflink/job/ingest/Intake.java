package dev.skipprflink.job.ingest;

import dev.skipprflink.job.aggregate.Aggregator;
import dev.skipprflink.job.batch.ChangeKind;
import dev.skipprflink.job.batch.ChangeKinds;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.log.Counts;
import dev.skipprflink.job.log.Totals;
import dev.skipprflink.job.schema.SchemaRegistry;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Decodes records, and keeps the figures that must be committed together with their rows. */
final class Intake implements AutoCloseable {
  /** The figures of all batches since the last flush. */
  record Figures(Counts counts, List<Totals> totals) {}

  private final Decoder decoder;
  private final List<Aggregator> aggregators;
  private Counts changes = Counts.NONE;

  /** Hands {@code out} the batches, to own. */
  Intake(Decoding decoding, SchemaRegistry schemas, Consumer<RowBatch> out) {
    this.aggregators = decoding.transform().aggregates().stream().map(Aggregator::new).toList();
    this.decoder =
        new Decoder(
            decoding,
            schemas,
            Clock.systemUTC(),
            batch -> {
              if (batch.effect().changes()) {
                // The log drops the totals at a change, so there is nothing to add to.
                count(batch);
              } else if (!batch.table().equals(decoding.deadletterTable())) {
                aggregators.forEach(
                    aggregator -> aggregator.add(batch, schemas.schema(batch.table())));
              }
              out.accept(batch);
            });
  }

  Decoder decoder() {
    return decoder;
  }

  Figures flush() {
    Counts decoded = decoder.flush();
    Counts all = decoded.plus(changes);
    changes = Counts.NONE;
    return new Figures(all, aggregators.stream().map(Aggregator::take).toList());
  }

  @Override
  public void close() {
    decoder.close();
  }

  private void count(RowBatch batch) {
    IntFunction<ChangeKind> kinds = ChangeKinds.of(batch);
    long updates = 0;
    long deletes = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      ChangeKind kind = kinds.apply(row);
      updates += kind == ChangeKind.UPDATE ? 1 : 0;
      deletes += kind == ChangeKind.DELETE ? 1 : 0;
    }
    changes = changes.plus(new Counts(0, 0, updates, deletes));
  }
}
