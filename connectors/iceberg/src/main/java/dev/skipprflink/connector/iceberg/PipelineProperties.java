package dev.skipprflink.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.schema.Alterations;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;

/**
 * The table properties in which a pipeline keeps its marker, column links, layout and alterations.
 * They are not in snapshot summaries, because compaction and expiry do not carry those forward.
 */
record PipelineProperties(PipelineId pipeline) {
  private static final String MARKER = "skippr.marker.";
  private static final String COLUMNS = "skippr.columns.";
  private static final String LAYOUT = "skippr.layout.";
  private static final String ALTERATIONS = "skippr.alterations.";
  private static final String ADOPTED = "skippr.adopted";

  private record Links(List<ColumnLinks.Link> links) {}

  static boolean hasAnyMarker(Map<String, String> properties) {
    return markers(properties) > 0;
  }

  /** How many pipelines have delivered to the table. */
  static long markers(Map<String, String> properties) {
    return properties.keySet().stream().filter(key -> key.startsWith(MARKER)).count();
  }

  /** Whether some pipeline has taken the table over. */
  static boolean isAdopted(Map<String, String> properties) {
    return properties.containsKey(ADOPTED);
  }

  /** Whether something other than a pipeline created the table: one of ours is born with links. */
  static boolean isForeign(Map<String, String> properties) {
    return isAdopted(properties)
        || properties.keySet().stream().noneMatch(key -> key.startsWith(COLUMNS));
  }

  /** Every pipeline's. */
  static List<ColumnLinks.Link> allLinks(Map<String, String> properties, String table) {
    return readAll(properties, COLUMNS, Links.class, table)
        .flatMap(each -> each.links().stream())
        .toList();
  }

  static List<StoredLayout> allLayouts(Map<String, String> properties, String table) {
    return readAll(properties, LAYOUT, StoredLayout.class, table).toList();
  }

  void markAdopted(UpdateProperties update) {
    update.set(ADOPTED, text(pipeline)).commit();
  }

  boolean hasTheOnlyMarker(Map<String, String> properties) {
    return properties.keySet().stream()
        .filter(key -> key.startsWith(MARKER))
        .toList()
        .equals(List.of(markerKey()));
  }

  String markerKey() {
    return MARKER + suffix();
  }

  Optional<Marker> marker(Map<String, String> properties, String table) {
    return read(properties, markerKey(), Marker.class, table);
  }

  /** The caller commits the update. */
  void setMarker(UpdateProperties update, Marker marker) {
    update.set(markerKey(), text(marker));
  }

  List<ColumnLinks.Link> links(Map<String, String> properties, String table) {
    return read(properties, COLUMNS + suffix(), Links.class, table)
        .map(Links::links)
        .orElse(List.of());
  }

  void storeLinks(Transaction transaction, List<ColumnLinks.Link> links) {
    store(transaction, COLUMNS, new Links(links));
  }

  StoredLayout layout(Map<String, String> properties, String table) {
    return read(properties, LAYOUT + suffix(), StoredLayout.class, table).orElse(StoredLayout.NONE);
  }

  void storeLayout(Transaction transaction, StoredLayout layout) {
    store(transaction, LAYOUT, layout);
  }

  Alterations alterations(Map<String, String> properties, String table) {
    return read(properties, ALTERATIONS + suffix(), Alterations.class, table)
        .orElse(Alterations.NONE);
  }

  void storeAlterations(Transaction transaction, Alterations alterations) {
    store(transaction, ALTERATIONS, alterations);
  }

  private void store(Transaction transaction, String prefix, Object content) {
    transaction.updateProperties().set(prefix + suffix(), text(content)).commit();
  }

  private static String text(Object content) {
    return new String(StoredJson.write(content), UTF_8);
  }

  private static <T> Stream<T> readAll(
      Map<String, String> properties, String prefix, Class<T> type, String table) {
    return properties.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .sorted()
        .flatMap(key -> read(properties, key, type, table).stream());
  }

  private static <T> Optional<T> read(
      Map<String, String> properties, String key, Class<T> type, String table) {
    return Optional.ofNullable(properties.get(key))
        .map(
            text ->
                StoredJson.read(text.getBytes(UTF_8), type, "property " + key + " of " + table));
  }

  /** Names the pipeline among all that may fill a table. */
  String suffix() {
    return URLEncoder.encode(pipeline.workspace(), UTF_8)
        + "/"
        + URLEncoder.encode(pipeline.name(), UTF_8);
  }
}
