package dev.skipprflink.connector.iceberg.upkeep;

import dev.skipprflink.connector.iceberg.IcebergFailures;
import dev.skipprflink.connector.iceberg.UpkeepSettings;
import dev.skipprflink.job.connector.Upkeep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The upkeep of one Iceberg table. Each step tells from the metadata whether it is due. */
public final class TableUpkeep implements Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(TableUpkeep.class);

  private final Supplier<Optional<Table>> loader;
  private final UpkeepSettings settings;
  private final String description;
  private final Compaction compaction;

  /** The loader gives the table's newest version, if it is still there. */
  public TableUpkeep(
      Supplier<Optional<Table>> loader, UpkeepSettings settings, String description) {
    this.loader = loader;
    this.settings = settings;
    this.description = description;
    this.compaction = new Compaction(settings, description);
  }

  /** A step that fails does not keep the others from running. The first failure is thrown. */
  @Override
  public boolean run(Turn turn) {
    Pace pace = new Pace(turn, settings.onceSeconds());
    Optional<Table> loaded =
        settings.enabled() && pace.mayStart() ? loader.get() : Optional.empty();
    if (loaded.isEmpty() || loaded.get().currentSnapshot() == null) {
      return false;
    }
    Table table = loaded.get();
    // Before expiry, which may take the snapshot that tells.
    Optional<Snapshot> settled = pace.settled(table);
    Map<String, BooleanSupplier> steps = new LinkedHashMap<>();
    if (gcEnabled(table)) {
      if (settings.snapshots().enabled()) {
        steps.put(
            "expire snapshots of",
            whole(() -> new Expiry(table, settings.snapshots(), description).run(turn)));
      }
      if (settings.orphans().enabled()) {
        steps.put(
            "remove orphan files of",
            whole(() -> new OrphanSweep(table, settings, description, turn).run()));
      }
    }
    steps.put(
        "set the properties of", whole(() -> MetadataProperties.apply(table, settings.metadata())));
    // Last, since it takes whatever time is left.
    if (settings.compaction().enabled() && settled.isPresent()) {
      steps.put("compact", () -> compaction.run(table, settled.get(), pace));
    }
    return runAll(steps, pace);
  }

  /** False where other tables may share this one's files. */
  private static boolean gcEnabled(Table table) {
    return PropertyUtil.propertyAsBoolean(
        table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }

  private boolean runAll(Map<String, BooleanSupplier> steps, Pace pace) {
    boolean more = false;
    List<RuntimeException> failures = new ArrayList<>();
    for (Map.Entry<String, BooleanSupplier> step : steps.entrySet()) {
      try {
        more |=
            pace.mayStart()
                && IcebergFailures.attempt(
                    step.getKey() + " " + description, step.getValue()::getAsBoolean);
      } catch (RuntimeException e) {
        LOG.debug("Could not {} {}", step.getKey(), description, e);
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return more;
  }

  /** A step that never leaves a rest. */
  private static BooleanSupplier whole(Runnable step) {
    return () -> {
      step.run();
      return false;
    };
  }
}
