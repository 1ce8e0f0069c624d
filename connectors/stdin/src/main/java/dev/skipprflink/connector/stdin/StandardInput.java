package dev.skipprflink.connector.stdin;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.Announcements;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;

/** Gives the process's standard input to one reader, once. */
final class StandardInput {
  private static final Set<InputStream> CLAIMED = Collections.newSetFromMap(new WeakHashMap<>());
  private static final Pattern TERMINAL = Pattern.compile("/dev/(pts/|tty|console).*");

  private StandardInput() {}

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
  static synchronized InputStream claim() {
    InputStream in = System.in;
    if (!CLAIMED.add(in)) {
      throw new SkipprException(
          "This process has read from standard input before. Give each Stdin pipeline a sync of its own, with --pipeline.");
    }
    String device = device();
    // Started without descriptor 0, Java gives that number to the first file that it opens.
    if (device.startsWith(System.getProperty("java.home") + "/")) {
      throw new SkipprException("Standard input is closed. Pipe the records into skipprd.");
    }
    if (device.isEmpty() ? System.console() != null : TERMINAL.matcher(device).matches()) {
      Announcements.tell(
          "Reading records from the terminal; end them with Ctrl-D. To load a file: skipprd sync < FILE");
    }
    return in;
  }

  /** What descriptor 0 leads to, on a system that tells. */
  private static String device() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString();
    } catch (IOException unknown) {
      return "";
    }
  }
}
