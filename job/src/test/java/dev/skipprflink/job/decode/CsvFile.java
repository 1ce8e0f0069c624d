package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.format.CsvSniffer;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A CSV file's way through the sniffer, discovery and the decoder. */
record CsvFile(Load load, List<String> notes) {
  /** Options from pairs of a source's key and its value; null texts are split at spaces. */
  static ReadOptions options(String... pairs) {
    Map<String, String> keys = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      keys.put(pairs[i], pairs[i + 1]);
    }
    return new ReadOptions(
        keys.getOrDefault("format", ""),
        "",
        keys.getOrDefault("delimiter", ""),
        Integer.parseInt(keys.getOrDefault("header_row", "-1")),
        keys.containsKey("null_values") ? List.of(keys.get("null_values").split(" ")) : List.of(),
        keys.getOrDefault("date_format", ""),
        keys.getOrDefault("decimal_separator", ""),
        Transform.Reshape.NONE);
  }

  /** The text as bytes, with double quotes for its backticks. */
  static byte[] bytes(String text) {
    return text.replace('`', '"').getBytes(UTF_8);
  }

  static CsvSniffer.Result sniff(byte[] bytes, String... keys) {
    return CsvSniffer.sniff(bytes, bytes.length, true, "a.csv", options(keys));
  }

  static CsvFile read(String text, String... keys) {
    return read(bytes(text), TableSchema.EMPTY, keys);
  }

  static CsvFile read(byte[] bytes, TableSchema saved, String... keys) {
    CsvSniffer.Found found = (CsvSniffer.Found) sniff(bytes, keys);
    int start = found.dataStart();
    Lines lines = lines(bytes, found.layout()).part(start, bytes.length - start, start);

    return new CsvFile(
        Load.into(Load.discover(saved, List.of(lines))).decode(lines), found.notes());
  }

  static Lines lines(byte[] bytes, Layout layout) {
    return new Lines("file:///in/a.csv", "a.csv", 0, bytes, bytes.length, layout);
  }

  String schema() {
    return Load.describe(load.schema());
  }

  List<String> rows() {
    return load.rowTexts();
  }

  List<Object> codes() {
    return load.deadletterColumn("failure_code");
  }

  List<Object> column(String name) {
    return load.rows.stream().map(row -> row.get(name)).toList();
  }
}
