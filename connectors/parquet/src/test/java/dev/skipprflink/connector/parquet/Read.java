package dev.skipprflink.connector.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.format.ParquetFormat;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.PayloadReader;
import dev.skipprflink.job.log.Span;
import dev.skipprflink.job.schema.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a Parquet file gives: its declared columns and its lines, with ' for each double quote. */
record Read(String columns, List<String> lines) {
  static final Payload PAYLOAD = new Payload("file:///a.parquet", "a.parquet", "a", 0);

  static Path fixture(String name) {
    return Path.of(
        System.getProperty("project.root"),
        "connectors/parquet/src/test/resources/parquet",
        name + ".parquet");
  }

  static ParquetFormat.File open(Path file) throws IOException {
    return ParquetFormat.load().open(Files.newByteChannel(file));
  }

  static Read all(Path path) throws IOException {
    try (ParquetFormat.File file = open(path)) {
      return of(file.read(new Span(0, Long.MAX_VALUE), PAYLOAD));
    }
  }

  static Read of(PayloadReader reader) throws IOException {
    String columns = "";
    List<String> lines = new ArrayList<>();
    for (Optional<Lines> next = reader.next(); next.isPresent(); next = reader.next()) {
      columns = describe(next.get().layout().declared());
      new String(next.get().bytes(), 0, next.get().length(), UTF_8)
          .replace('"', '\'')
          .lines()
          .forEach(lines::add);
    }
    return new Read(columns, lines);
  }

  private static String describe(List<Column> columns) {
    return columns.stream()
        .map(column -> column.name() + ":" + describe(column))
        .collect(Collectors.joining(" "));
  }

  private static String describe(Column column) {
    return switch (column.kind()) {
      case RECORD -> "{" + describe(column.children()) + "}";
      case ARRAY -> "[" + describe(column.element()) + "]";
      default -> column.type().toString();
    };
  }
}
