package dev.skipprflink.connector.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.io.Sha256;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Our names, as one service can have them. It would cut or refuse a long one.
 *
 * @param spelling gives a name the service's case, and only characters that it allows
 * @param reserved names that no column of ours may have
 */
public record Naming(int maxBytes, UnaryOperator<String> spelling, Set<String> reserved) {
  /** Starts the names of a sink's own tables and indexes. */
  public static final String OWN = "_skippr_";

  private static final int HASH_DIGITS = 12;

  public boolean fits(String name) {
    return name.getBytes(UTF_8).length <= maxBytes && name.indexOf('\0') < 0;
  }

  /** Depends on no other table. So a name that its spelling might confuse ends in a hash. */
  public String table(String name) {
    String spelt = spelling.apply(name.startsWith(OWN) ? name.substring(1) : name);
    return fits(spelt) && spelt.toLowerCase(Locale.ROOT).equals(name)
        ? spelt
        : cut(spelt, hashEnding(name));
  }

  /** With a number, if the name is taken. */
  public String column(String name, Predicate<String> isTaken) {
    String wanted = spelling.apply(name);
    String ending = fits(wanted) ? "" : hashEnding(wanted);
    String free = cut(wanted, ending);
    for (int number = 2; isTaken.test(free) || reserved.contains(free); number++) {
      free = cut(wanted, ending + "_" + number);
    }
    return free;
  }

  /** The name of one of the sink's own tables. */
  public String own(String name) {
    return spelling.apply(OWN + name);
  }

  public static String hash(String... parts) {
    return HexFormat.of()
        .formatHex(Sha256.of(String.join("\0", parts).getBytes(UTF_8)))
        .substring(0, HASH_DIGITS);
  }

  /** As many whole characters as that many bytes hold. */
  static String start(String text, long maxBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    int end = (int) Math.min(bytes.length, maxBytes);
    while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8);
  }

  private String hashEnding(String name) {
    return "_" + spelling.apply(hash(name));
  }

  private String cut(String name, String ending) {
    return start(name, maxBytes - ending.length()) + ending;
  }
}
