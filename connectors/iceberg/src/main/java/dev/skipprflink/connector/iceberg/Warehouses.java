package dev.skipprflink.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Transform;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and checks the settings that Iceberg sinks share, {@code warehouse} above all. */
final class Warehouses {
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://.*");
  private static final Pattern FILE_URI =
      Pattern.compile("(?i)file:(?://(?:localhost)?)?(/(?!/).*)");
  private static final Pattern BUCKET_URI =
      Pattern.compile("[Ss]3://[A-Za-z0-9._-]{3,255}(/[^?#\\p{Cntrl}]*)?");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

  private Warehouses() {}

  /** The scheme of a warehouse that is not on a local disk. */
  static Optional<String> remoteScheme(String warehouse) {
    Matcher scheme = SCHEME.matcher(warehouse.strip());
    return scheme.matches()
        ? Optional.of(scheme.group(1).toLowerCase(Locale.ROOT)).filter(name -> !name.equals("file"))
        : Optional.empty();
  }

  /** A plain path is taken as written; in a URI, escapes such as {@code %20} are decoded. */
  static Path localPath(String warehouse, Path workingDirectory) {
    Matcher uri = FILE_URI.matcher(warehouse.strip());
    String path =
        uri.matches()
            ? ESCAPES
                .matcher(uri.group(1))
                .replaceAll(
                    escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)))
            : warehouse.strip();
    return workingDirectory.resolve(path).toAbsolutePath().normalize();
  }

  static void checkLocal(String warehouse, BiConsumer<String, String> problem) {
    String text = warehouse.strip();
    if (text.isEmpty() || text.contains("\0") || text.contains("%00")) {
      problem.accept("warehouse", "warehouse must be a folder, such as ./lake or file:///srv/lake");
    } else if (text.regionMatches(true, 0, "file:", 0, 5) && !FILE_URI.matcher(text).matches()) {
      problem.accept(
          "warehouse",
          "'"
              + text
              + "' is not an absolute file URI; write file:///srv/lake, or a plain path such as ./lake");
    }
  }

  /** An {@code s3://} warehouse, with no slash at its end. */
  static String bucketRoot(String warehouse) {
    return "s3" + warehouse.strip().substring(2).replaceFirst("/+$", "");
  }

  static void checkBucket(String warehouse, BiConsumer<String, String> problem) {
    String text = warehouse.strip();
    if (!BUCKET_URI.matcher(text).matches()
        || text.substring("s3://".length()).matches(".*(//[^/]|/\\.\\.?(/|$)).*")) {
      problem.accept(
          "warehouse",
          "warehouse must be s3://bucket or s3://bucket/prefix, with no '?', '#', '..' or empty folder in it");
    }
  }

  /** The message leaves the value out, since people write passwords into URLs. */
  static void checkUrl(String key, String url, BiConsumer<String, String> problem) {
    if (!isPlainUrl(url.strip())) {
      problem.accept(
          key, key + " must be an http:// or https:// URL with no user, password or query in it");
    }
  }

  private static boolean isPlainUrl(String url) {
    try {
      return new URI(url).isAbsolute() && url.matches("https?://[^/@?#]+(/[^?#]*)?");
    } catch (URISyntaxException e) {
      return false;
    }
  }

  static void checkNamespace(String namespace, BiConsumer<String, String> problem) {
    if (!namespace.matches("[^./\\\\\\p{Cntrl}][^/\\\\\\p{Cntrl}]*")) {
      problem.accept(
          "table_namespace",
          "'" + namespace + "' cannot name a folder; use letters, digits and '_'");
    }
  }

  static void checkTransform(Transform transform, BiConsumer<String, String> problem) {
    if (transform.files().timeUnit().equals("minute")) {
      problem.accept(
          "batch_time_unit",
          "batch_time_unit minute does not work with an Iceberg sink, whose shortest time partition is an hour; use hour, and batch_order_fields to sort by the time");
    }
  }

  /** The same for every spelling of one folder and namespace. Checking opens nothing. */
  static Optional<String> localTarget(String warehouse, String namespace) {
    try {
      return Optional.of(localPath(warehouse, Path.of("")) + "/" + namespace);
    } catch (InvalidPathException e) {
      return Optional.empty(); // checkLocal reports it.
    }
  }
}
