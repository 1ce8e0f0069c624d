package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.Config;
import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.job.connector.Connectors;
import dev.skipprflink.sql.QueryResult;
import dev.skipprflink.sql.SqlSession;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Selects a depot's ids again and again, and holds each answer against the one before. */
final class Selects {
  private final Depot depot;
  private final SqlSession session;
  private BitSet seen = new BitSet();
  private int liveAnswers;

  Selects(Depot depot) {
    this.depot = depot;
    Connectors connectors = new Connectors();
    Config config =
        ConfigLoader.load(
            depot.directory, Environment.of(Map.of()), Overrides.NONE, connectors.types());
    session =
        new SqlSession(
            config.pipelineNames(),
            name -> connectors.bind(config, name, depot.directory),
            FlinkProfiles.local());
  }

  /** The answer must hold no row twice, each row seen before, and all that were ingested. */
  QueryResult.WalPin next() {
    long ingestedBefore = depot.ingested();
    try (QueryResult result = session.execute("SELECT id FROM parcels.parcels")) {
      BitSet ids = new BitSet();
      int rows = 0;
      for (Iterator<List<Object>> each = result.rows(); each.hasNext(); rows++) {
        ids.set(Math.toIntExact((Long) each.next().get(0)));
      }
      assertThat(rows).as("rows, against distinct ids").isEqualTo(ids.cardinality());
      assertThat((long) rows).isBetween(ingestedBefore, depot.ingested());
      seen.andNot(ids);
      assertThat(seen.cardinality()).as("rows that have vanished").isZero();
      seen = ids;
      QueryResult.WalPin pin = result.walPin().orElseThrow();
      liveAnswers += pin == QueryResult.WalPin.LIVE ? 1 : 0;
      return pin;
    }
  }

  int rowsSeen() {
    return seen.cardinality();
  }

  int liveAnswers() {
    return liveAnswers;
  }
}
