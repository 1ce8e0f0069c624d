package dev.skipprflink.job.ddl;

import dev.skipprflink.job.io.Sha256;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.job.schema.Migration;
import dev.skipprflink.job.schema.TableNames;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** ALTER TABLE statements for one pipeline, which take effect together or not at all. */
public record Batch(Kind kind, String id, String checksum, List<Step> steps) {
  private static final int CHECKSUM_BYTES = 16;

  public enum Kind {
    QUERY,
    UP,
    DOWN
  }

  /** {@code namespace} is as it was typed. */
  public record Step(String namespace, Alteration action) {}

  public static Batch ofQuery(Step step) {
    String checksum = checksum(List.of(step), List.of());
    return new Batch(Kind.QUERY, Migration.OF_QUERY + checksum, checksum, List.of(step));
  }

  /**
   * Of what the statements say, so that comments, spacing and line ends do not count. It is stored,
   * so its input must never change.
   */
  public static String checksum(List<Step> up, List<Step> down) {
    List<List<List<String>>> words =
        Stream.of(up, down).map(part -> part.stream().map(Batch::words).toList()).toList();
    return HexFormat.of().formatHex(Sha256.of(StoredJson.write(words)), 0, CHECKSUM_BYTES);
  }

  private static List<String> words(Step step) {
    Alteration action = step.action();
    String verb = "drop";
    String object = "";
    if (action instanceof Alteration.Rename rename) {
      verb = "rename";
      object = String.join(".", rename.to());
    } else if (action instanceof Alteration.Merge merge) {
      verb = "merge";
      object = String.join(".", merge.into()).toLowerCase(Locale.ROOT);
    } else if (action instanceof Alteration.Widen widen) {
      verb = "widen";
      object = widen.to().toString();
    }
    return List.of(
        TableNames.rows(step.namespace()),
        verb,
        String.join(".", action.column()).toLowerCase(Locale.ROOT),
        object);
  }
}
