package dev.skipprflink.connector.serp;

import dev.skipprflink.job.connector.LogDocuments;
import dev.skipprflink.job.log.store.LogLocation;
import java.util.Optional;

/** Keeps each search's latest purchase beside the log, where it outlives a kill and a reset. */
record Ledger(LogLocation log) {
  private static final String PACE = "pace";

  /** No request goes before this time. */
  private record Pace(long nextMillis) {}

  Optional<Purchase> of(Search search) {
    return read(search.id(), Purchase.class);
  }

  void keep(Search search, Purchase purchase) {
    write(search.id(), purchase);
  }

  long nextRequestMillis() {
    return read(PACE, Pace.class).map(Pace::nextMillis).orElse(0L);
  }

  void pauseUntil(long millis) {
    write(PACE, new Pace(millis));
  }

  private <T> Optional<T> read(String name, Class<T> type) {
    return new LogDocuments(log).read(blob(name), type);
  }

  private void write(String name, Object content) {
    new LogDocuments(log).write(blob(name), content);
  }

  private static String blob(String name) {
    return "serp/" + name + ".json";
  }
}
