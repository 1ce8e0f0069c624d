package dev.skipprflink.sql.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;

/** The names that clients may use. Each becomes a folder, so none may mean anything in a path. */
public final class Names {
  private static final int MAX_BYTES = 255;
  private static final Pattern PLAIN =
      Pattern.compile("[^./\\\\\\p{Cc}\\p{Cs}][^/\\\\\\p{Cc}\\p{Cs}]*");
  private static final Pattern URL_SYNTAX = Pattern.compile("[?#%]");

  private Names() {}

  /** Whether such a namespace can exist. */
  public static boolean isValid(Namespace namespace) {
    return isPlain(namespace.toString())
        && Arrays.stream(namespace.levels())
            .allMatch(level -> !level.isEmpty() && !level.contains("."));
  }

  public static boolean isValid(TableIdentifier table) {
    return isValid(table.namespace()) && isPlain(table.name());
  }

  public static void requireCreatable(Namespace namespace) {
    require(isValid(namespace), namespace.toString(), "a namespace: it has no dot within a level");
  }

  public static void requireCreatable(TableIdentifier table) {
    requireCreatable(table.namespace());
    require(isPlain(table.name()), table.name(), "a table: it starts with no dot");
  }

  /**
   * Whether it is the other or below it, for a catalog or disk that ignores case or accents' form.
   */
  static boolean isWithin(String name, String outer) {
    return folded(name + ".").startsWith(folded(outer + "."));
  }

  private static void require(boolean valid, String name, String rule) {
    if (!valid || URL_SYNTAX.matcher(name).find() || !name.equals(name.strip())) {
      throw new BadRequestException(
          "'%s' cannot name %s, has 1 to %s bytes, no space at either end, and none of / \\ ? # %% or"
              + " control characters.",
          name, rule, MAX_BYTES);
    }
  }

  static boolean isPlain(String name) {
    return name.getBytes(UTF_8).length <= MAX_BYTES && PLAIN.matcher(name).matches();
  }

  private static String folded(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }
}
