package dev.skipprflink.job.log;

import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * One decoder's access to the log's schemas. All of one epoch in a process follow the log together,
 * so that each entry is fetched, and each position held, once for a TaskManager and not for each of
 * its slots. An instance serves one thread.
 */
public final class SharedSchemas implements SchemaRegistry, AutoCloseable {
  private record Key(String log, Epoch epoch) {}

  /** The schemas as they were at this entry. */
  private record Reading(EntryRef head, Schemas schemas) {}

  private static final ConcurrentMap<Key, Follower> FOLLOWERS = new ConcurrentHashMap<>();

  private final Key key;
  private final Follower follower;
  private Reading seen;
  private boolean closed;

  private SharedSchemas(LogLocation location, Epoch epoch) {
    key = new Key(location.describe(), epoch);
    follower =
        FOLLOWERS.compute(
            key,
            (unused, present) -> {
              Follower joined = present == null ? new Follower(location) : present;
              joined.users++;
              return joined;
            });
  }

  /** Reads the log up to its head. */
  public static SharedSchemas open(LogLocation location, Epoch epoch) {
    SharedSchemas schemas = new SharedSchemas(location, epoch);
    try {
      schemas.seen = schemas.follower.read();
      return schemas;
    } catch (RuntimeException | Error e) {
      schemas.close();
      throw e;
    }
  }

  @Override
  public Schemas schemas() {
    return seen.schemas();
  }

  /** The change runs outside any lock, since it may survey a whole chunk or wait for a sink. */
  @Override
  public Schemas evolveAll(UnaryOperator<Schemas> change) {
    while (true) {
      seen = follower.read();
      Schemas changed = change.apply(seen.schemas());
      if (changed.equals(seen.schemas())) {
        return schemas();
      }
      Optional<Reading> appended = follower.appendAfter(seen, changed);
      if (appended.isPresent()) {
        seen = appended.get();
        return schemas();
      }
    }
  }

  /** As {@link Log#hasRows}, and at least as new as {@link #schemas}. */
  public boolean hasRows(String table) {
    return follower.hasRows(table);
  }

  /** It never waits for the log. The last to close lets the follower go. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      FOLLOWERS.compute(key, (unused, present) -> --present.users == 0 ? null : present);
    }
  }

  /** It has no thread: whoever asks does the reading. */
  private static final class Follower {
    private final LogLocation location;
    private final AtomicLong readsBegun = new AtomicLong();
    private long lastGoodRead;
    private Log log;

    /** Changed only inside the map's {@code compute}. */
    int users;

    Follower(LogLocation location) {
      this.location = location;
    }

    /**
     * Has every entry from before the call. A read that is under way may have missed one, so those
     * who come meanwhile share the next.
     */
    Reading read() {
      long tooEarly = readsBegun.get();
      synchronized (this) {
        if (lastGoodRead <= tooEarly) {
          long number = readsBegun.incrementAndGet();
          if (log == null) {
            log = Log.open(location);
          } else {
            log.refresh();
            log.publishSchemas();
          }
          lastGoodRead = number;
        }
        return reading();
      }
    }

    /** Empty, with nothing stored, if any entry has come since {@code base}. */
    synchronized Optional<Reading> appendAfter(Reading base, Schemas changed) {
      Change change = new Change.SchemasChanged(changed.since(base.schemas()));
      if (!log.append(
          state -> state.head().equals(base.head()) ? Optional.of(change) : Optional.empty())) {
        return Optional.empty();
      }
      log.publishSchemas();
      return Optional.of(reading());
    }

    synchronized boolean hasRows(String table) {
      return log.hasRows(table);
    }

    private Reading reading() {
      return new Reading(log.state().head(), log.schemas());
    }
  }
}
