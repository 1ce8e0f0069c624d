package dev.skipprflink.connector.iceberg.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCatalogTest {
  @Test
  void readsTheFirstFormatOfANamespacesProperties(@TempDir Path warehouse) throws IOException {
    Path folder = Files.createDirectory(warehouse.resolve("team.a"));
    try (InputStream fixture = getClass().getResourceAsStream("/formats/namespace-v1.json")) {
      Files.copy(fixture, folder.resolve(".namespace.json"));
    }
    FolderCatalog catalog = new FolderCatalog(warehouse);

    assertThat(catalog.namespaces()).containsExactly(Namespace.of("team", "a"));
    assertThat(catalog.properties(Namespace.of("team", "a"))).isEqualTo(Map.of("owner", "ann"));
  }
}
