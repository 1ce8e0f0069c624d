package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.sql.export.ArrowBatches;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Sends one result, no faster than its client takes it. Any thread may stop it. */
final class ResultStream {
  /** Well below the 4 MiB that the most wary clients take in one message. */
  private static final int BATCH_BYTES = 1 << 20;

  private final QueryTicket ticket;
  private final ServerStreamListener client;
  private final Duration maxStall;
  private final Semaphore changes = new Semaphore(0);
  private final AtomicReference<FlightRuntimeException> stopped = new AtomicReference<>();

  /** To be called by the thread that gRPC called, which must then return for events to come. */
  ResultStream(QueryTicket ticket, ServerStreamListener client, Duration maxStall) {
    this.ticket = ticket;
    this.client = client;
    this.maxStall = maxStall;
    client.setOnReadyHandler(changes::release);
    client.setOnCancelHandler(this::cancel);
  }

  QueryTicket ticket() {
    return ticket;
  }

  void cancel() {
    stop(Statuses.of(CallStatus.CANCELLED, "The query was cancelled."));
  }

  void stop(FlightRuntimeException reason) {
    stopped.compareAndSet(null, reason);
    changes.release();
  }

  boolean isStopped() {
    return stopped.get() != null;
  }

  /** Throws if it was stopped. */
  void check() {
    if (isStopped()) {
      throw stopped.get();
    }
  }

  void send(ArrowBatches batches, Iterator<List<Object>> rows) {
    ticket.expect(batches.schema());
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(batches.schema(), RowBatch.ALLOCATOR)) {
      client.start(batch);
      while (rows.hasNext()) {
        batches.fill(batch, rows, BATCH_BYTES);
        awaitClient();
        client.putNext();
      }
    }
  }

  void complete() {
    client.completed();
  }

  void fail(Throwable failure) {
    client.error(isStopped() ? stopped.get() : Statuses.explain(failure));
  }

  private void awaitClient() {
    long deadline = System.nanoTime() + maxStall.toNanos();
    changes.drainPermits();
    try {
      while (!isStopped() && !client.isReady()) {
        if (!changes.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
          stop(
              Statuses.of(
                  CallStatus.TIMED_OUT,
                  "The query was ended, because its client took no rows for "
                      + maxStall.toSeconds()
                      + " seconds. Run it again, and read or close its result."));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cancel();
    }
    check();
  }
}
