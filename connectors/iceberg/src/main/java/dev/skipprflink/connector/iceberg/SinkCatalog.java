package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.local.FolderCatalog;
import dev.skipprflink.connector.iceberg.rest.UpstreamCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;

/**
 * The catalog that a sink writes to, and its place there.
 *
 * @param identity equal for two sinks of one catalog and warehouse
 * @param warehouse none if the catalog decides where files go
 */
public record SinkCatalog(
    WholeCatalog catalog,
    Object identity,
    String description,
    Optional<String> warehouse,
    Namespace namespace) {
  /** Makes no request. */
  public static SinkCatalog of(IcebergDestination sink) {
    Namespace namespace = Namespace.of(sink.namespace().split("\\.", -1));
    Lake lake = sink.lake();
    if (lake instanceof LocalLake local) {
      return new SinkCatalog(
          new FolderCatalog(Path.of(local.warehouse())),
          local,
          "the folder " + local.warehouse(),
          Optional.of(local.warehouse()),
          namespace);
    } else if (lake instanceof DynamoLake dynamo) {
      return of(
          new MetastoreCatalog<>(dynamo.catalog(), dynamo.storage()),
          "the DynamoDB table " + dynamo.catalogTable(),
          namespace);
    } else if (lake instanceof GlueLake glue) {
      return of(
          new MetastoreCatalog<>(glue.catalog(), glue.storage()),
          "Glue",
          Namespace.of(sink.namespace()));
    }
    RestLake rest = (RestLake) lake;
    UpstreamCatalog upstream = new UpstreamCatalog(rest.place());
    return new SinkCatalog(
        upstream,
        upstream.identity(),
        "the REST catalog " + rest.place().uri(),
        Optional.empty(),
        namespace);
  }

  private static SinkCatalog of(MetastoreCatalog<?> whole, String name, Namespace namespace) {
    String root = whole.storage().root();
    return new SinkCatalog(
        whole,
        List.of(whole.catalog()),
        name + " with the warehouse " + root,
        Optional.of(root),
        namespace);
  }

  /** Where the sink's new tables go. */
  public Optional<String> folder() {
    return warehouse.map(root -> root + "/" + namespace);
  }

  /** Whether a table's name alone says which files hold its metadata. */
  public boolean isFolder() {
    return catalog instanceof FolderCatalog;
  }
}
