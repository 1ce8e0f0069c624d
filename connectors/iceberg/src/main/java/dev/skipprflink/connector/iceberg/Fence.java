package dev.skipprflink.connector.iceberg;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.ForbiddenException;

/**
 * A folder on a disk or in a bucket, less some folders within it. Locations are compared by where
 * they lead: symbolic links are followed anew each time, and one that cannot be told is outside.
 */
public record Fence(String root, List<String> closed) implements Serializable {
  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//(localhost)?)?(?=/)");
  private static final Pattern S3_SCHEME = Pattern.compile("^s3[an]?://(?=[^/])");
  private static final Pattern UNCLEAR = Pattern.compile("/\\.\\.?(/|$)|\\p{Cntrl}");
  private static final Pattern SLASHES = Pattern.compile("/+");

  public Fence {
    closed = List.copyOf(closed);
  }

  /** Whether it lies below the root, and neither in nor around a closed folder. */
  public boolean allows(String location) {
    return resolved(location)
        .filter(place -> resolved(root).filter(top -> isBelow(top, place)).isPresent())
        .filter(place -> closed.stream().noneMatch(folder -> touches(place, folder)))
        .isPresent();
  }

  /** {@code what} names the location's role, such as "The manifest". */
  public String require(String what, String location) {
    if (!allows(location)) {
      throw new ForbiddenException(
          "%s %s is out of bounds: a client's files must be in %s, and not among those of a pipeline.",
          what, location, root);
    }
    return location;
  }

  /** The folder two levels below the root, or higher, that this open location lies in. */
  public Optional<String> tableFolderOf(String location) {
    if (!allows(location)) {
      return Optional.empty();
    }
    String top = resolved(root).orElseThrow();
    return resolved(location)
        .map(place -> top + place.substring(top.length()).replaceFirst("^([^/]+/[^/]+/).*", "$1"));
  }

  /** Whether one is the other, or lies in it. */
  public static boolean overlap(String one, String other) {
    return resolved(one).filter(place -> touches(place, other)).isPresent();
  }

  public static boolean isSame(String one, String other) {
    return resolved(one).filter(place -> resolved(other).equals(Optional.of(place))).isPresent();
  }

  private static boolean touches(String place, String folder) {
    return resolved(folder)
        .filter(other -> place.startsWith(other) || other.startsWith(place))
        .isPresent();
  }

  private static boolean isBelow(String folder, String place) {
    return place.startsWith(folder) && place.length() > folder.length();
  }

  /** One spelling for each place, with a slash at its end. */
  private static Optional<String> resolved(String location) {
    if (UNCLEAR.matcher(location).find()) {
      return Optional.empty();
    }
    if (S3_SCHEME.matcher(location).find()) {
      // Some clients skip an empty folder in a key, and S3 does not.
      return Optional.of(S3_SCHEME.matcher(location).replaceFirst("s3:"))
          .filter(key -> !key.contains("//"))
          .map(Fence::asFolder)
          .map(key -> "s3://" + key.substring("s3:".length()));
    }
    String text = FILE_SCHEME.matcher(location).replaceFirst("");
    if (!text.startsWith("/")) {
      return Optional.empty();
    }
    try {
      Path path = Path.of(text);
      Path existing = path;
      while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
        existing = existing.getParent();
      }
      return Optional.of(
          asFolder(existing.toRealPath().resolve(existing.relativize(path)).toString()));
    } catch (IOException | InvalidPathException leadsNowhere) {
      return Optional.empty();
    }
  }

  private static String asFolder(String location) {
    return SLASHES.matcher(location + "/").replaceAll("/");
  }
}
