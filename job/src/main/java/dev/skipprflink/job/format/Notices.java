package dev.skipprflink.job.format;

import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns of inputs: of each thing once, and of many of one kind in sum. Its copies within a process
 * share what they have said, so discovery and every attempt of a job do not repeat each other.
 */
public final class Notices implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(Notices.class);
  private static final Map<UUID, Said> IN_PROCESS = new WeakHashMap<>();

  /** How many warnings of one kind are shown. */
  private static final int SHOWN = 10;

  /** Bounds the memory of an endless run. Past it, a thing may be counted twice. */
  private static final int REMEMBERED = 200_000;

  private final UUID id = UUID.randomUUID();
  private final transient Consumer<String> out;

  private static final class Said {
    final Set<String> messages = new HashSet<>();
    final Map<String, Long> counts = new HashMap<>();
    final Map<String, Long> unshown = new TreeMap<>();
  }

  /** Warns in the log. */
  public Notices() {
    this(null);
  }

  /** Its copies warn in the log. */
  public Notices(Consumer<String> out) {
    this.out = out;
  }

  /** The kind names such things in the plural, as in "files were skipped". */
  public void warn(String kind, String message) {
    synchronized (IN_PROCESS) {
      Said said = IN_PROCESS.computeIfAbsent(id, any -> new Said());
      if (said.messages.size() >= REMEMBERED) {
        said.messages.clear();
      }
      if (!said.messages.add(message)) {
        return;
      }
      if (said.counts.merge(kind, 1L, Long::sum) <= SHOWN) {
        show(message);
      } else {
        LOG.debug("{}", message);
        said.unshown.merge(kind, 1L, Long::sum);
      }
    }
  }

  /** Takes the notes on how one input is read. */
  public Consumer<String> about(String input) {
    // A note ends in its remedy, which tells its kind: a flood of one must not hide another.
    return note ->
        warn(
            "notes were left out that end: "
                + note.substring(note.lastIndexOf(". ") + 1)
                    .strip()
                    .replaceAll("\\d+", "N")
                    .replaceFirst("\\.$", ""),
            input + ": " + note);
  }

  /** Says how many warnings were not shown since the last time. */
  public void summarise() {
    synchronized (IN_PROCESS) {
      Said said = IN_PROCESS.computeIfAbsent(id, any -> new Said());
      said.unshown.forEach(
          (kind, count) -> show(count + " more " + kind + "; the debug log names them."));
      said.unshown.clear();
    }
  }

  private void show(String message) {
    if (out == null) {
      LOG.warn("{}", message);
    } else {
      out.accept(message);
    }
  }
}
