package dev.skipprflink.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Our names, as Postgres can have them. It would cut a long one, and so make two alike. */
final class SinkNames {
  /** Starts the names of the sink's own tables and indexes. */
  static final String OWN = "_skippr_";

  private static final int MAX_BYTES = 63;
  private static final int HASH_DIGITS = 12;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private SinkNames() {}

  static boolean fits(String name) {
    return name.getBytes(UTF_8).length <= MAX_BYTES && name.indexOf('\0') < 0;
  }

  /** Depends on no other table. */
  static String table(String name) {
    String apart = name.startsWith(OWN) ? name.substring(1) : name;
    return fits(name) && apart.equals(name) ? name : cut(apart, "_" + hash(name));
  }

  /** In lower case, with a number if that is taken. */
  static String column(String name, Predicate<String> isTaken) {
    String wanted = name.toLowerCase(Locale.ROOT).replace('\0', '_');
    String ending = fits(wanted) ? "" : "_" + hash(wanted);
    String free = cut(wanted, ending);
    for (int number = 2; isTaken.test(free) || SYSTEM_COLUMNS.contains(free); number++) {
      free = cut(wanted, ending + "_" + number);
    }
    return free;
  }

  static String hash(String... parts) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(String.join("\0", parts).getBytes(UTF_8));
      return HexFormat.of().formatHex(digest).substring(0, HASH_DIGITS);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** As much of the name as leaves room for the ending, and then that. */
  private static String cut(String name, String ending) {
    byte[] bytes = name.getBytes(UTF_8);
    int end = Math.min(bytes.length, MAX_BYTES - ending.length());
    while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8) + ending;
  }
}
