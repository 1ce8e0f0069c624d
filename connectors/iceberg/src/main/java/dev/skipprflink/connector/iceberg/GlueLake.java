package dev.skipprflink.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.iceberg.aws.CatalogClients;
import dev.skipprflink.connector.iceberg.aws.LentClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.glue.GlueCatalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;

/**
 * Tables in the AWS Glue Data Catalog.
 *
 * @param catalogId null for the account's own
 */
record GlueLake(Storage storage, Aws aws, String catalogId) implements Lake {
  private static final int MAX_NAME_BYTES = 255;

  /** A database that is missing has no tables. */
  private static final class Tables extends GlueCatalog {
    @Override
    public Table loadTable(TableIdentifier table) {
      if (table.name().getBytes(UTF_8).length > MAX_NAME_BYTES) {
        throw new SkipprException(
            "Glue cannot hold the table "
                + table
                + ": a name has at most "
                + MAX_NAME_BYTES
                + " bytes. Shorten the pipeline's or namespace's name.");
      }
      try {
        return super.loadTable(table);
      } catch (NoSuchIcebergTableException e) {
        throw new SkipprException(
            "The Glue table "
                + table
                + " is not an Iceberg table. Give the sink another glue_database_name, or drop the table.",
            e);
      }
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
      try {
        return super.listTables(namespace);
      } catch (EntityNotFoundException e) {
        return List.of();
      }
    }

    /** A table may be called "files" or "history". */
    @Override
    protected boolean isValidMetadataIdentifier(TableIdentifier table) {
      return false;
    }
  }

  @Override
  public GlueCatalog catalog() {
    return OpenCatalogs.get(
        Tables.class,
        List.of(storage.identity(), aws.glue(), Optional.ofNullable(catalogId)),
        this::open);
  }

  @Override
  public Transaction create(TableIdentifier table, Schema schema, Map<String, String> properties) {
    Namespaces.ensure(catalog(), table.namespace());
    return catalog()
        .newCreateTableTransaction(
            table, schema, PartitionSpec.unpartitioned(), storage.location(table), properties);
  }

  @Override
  public void drop(TableIdentifier table, boolean purge) {
    new MetastoreCatalog<>(catalog(), storage).drop(table, purge);
  }

  @Override
  public String describe(TableIdentifier table) {
    return "the Glue table " + table + " (warehouse " + storage.root() + ")";
  }

  @Override
  public List<Check> probe(String database) {
    return List.of(
        Probes.attempt("use the Glue database " + database, () -> tryCatalog(database)),
        storage.probe(database));
  }

  private Tables open() {
    Map<String, String> properties = new HashMap<>(storage.catalogProperties());
    properties.putAll(CatalogClients.properties(LentClient.of(aws.glue())));
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, storage.root());
    // Iceberg allows only a-z, 0-9 and '_'. Glue also takes the other letters that our names may
    // have.
    properties.put(AwsProperties.GLUE_CATALOG_SKIP_NAME_VALIDATION, "true");
    if (catalogId != null) {
      properties.put(AwsProperties.GLUE_CATALOG_ID, catalogId);
    }
    Tables catalog = new Tables();
    catalog.initialize("glue", properties);
    return catalog;
  }

  private String tryCatalog(String database) {
    if (!catalog().namespaceExists(Namespace.of(database))) {
      return "The Glue database "
          + database
          + " does not exist yet; sync will create it, which needs glue:CreateDatabase.";
    }
    catalog().listTables(Namespace.of(database));
    String absent = "skippr_probe_" + UUID.randomUUID().toString().replace('-', '_');
    catalog().tableExists(TableIdentifier.of(database, absent));
    try {
      LentClient.of(aws.glue())
          .updateTable(
              update ->
                  update
                      .catalogId(catalogId)
                      .databaseName(database)
                      .tableInput(table -> table.name(absent)));
    } catch (EntityNotFoundException allowed) {
      // Glue checks the permission before it looks for the table.
    }
    return "The Glue database " + database + " can be read, and its tables updated.";
  }
}
