package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.Check;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.iceberg.aws.CatalogClients;
import dev.skipprflink.connector.iceberg.aws.LentClient;
import java.nio.file.Path;
import java.time.Duration;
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
import org.apache.iceberg.aws.dynamodb.DynamoDbCatalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** Tables whose pointers are in a DynamoDB table, in the layout of Iceberg's own catalog. */
record DynamoLake(Storage storage, Aws aws, String catalogTable) implements Lake {
  private static final int CREATION_SECONDS = 120;

  /** Until the catalog table has been created, the catalog is empty. */
  private static final class Pointers extends DynamoDbCatalog {
    @Override
    public Table loadTable(TableIdentifier table) {
      try {
        return super.loadTable(table);
      } catch (ResourceNotFoundException e) {
        throw new NoSuchTableException(e, "No table %s", table);
      }
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
      try {
        return super.listTables(namespace);
      } catch (ResourceNotFoundException e) {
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
  public DynamoDbCatalog catalog() {
    return OpenCatalogs.get(
        Pointers.class,
        List.of(storage.identity(), aws.dynamoDb(), catalogTable),
        () -> open(LentClient.neverCreating(aws.dynamoDb())));
  }

  @Override
  public Transaction create(TableIdentifier table, Schema schema, Map<String, String> properties) {
    try {
      Namespaces.ensure(catalog(), table.namespace());
    } catch (ResourceNotFoundException e) {
      createCatalogTable();
      Namespaces.ensure(catalog(), table.namespace());
    }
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
    return "the table %s (catalog table %s, warehouse %s)"
        .formatted(table, catalogTable, storage.root());
  }

  @Override
  public Optional<Path> localPath() {
    return storage.localPath();
  }

  @Override
  public List<Check> probe(String namespace) {
    return List.of(
        Probes.attempt("use the DynamoDB table " + catalogTable, () -> tryCatalog(namespace)),
        storage.probe(namespace));
  }

  private Pointers open(DynamoDbClient client) {
    Map<String, String> properties = new HashMap<>(storage.catalogProperties());
    properties.putAll(CatalogClients.properties(client));
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, storage.root());
    properties.put(AwsProperties.DYNAMODB_TABLE_NAME, catalogTable);
    Pointers catalog = new Pointers();
    catalog.initialize("dynamodb", properties);
    return catalog;
  }

  /** Iceberg creates it on opening, but neither expects a rival nor waits long enough. */
  private void createCatalogTable() {
    try {
      open(LentClient.of(aws.dynamoDb()));
    } catch (ResourceInUseException | IllegalStateException e) {
      LoggerFactory.getLogger(DynamoLake.class).debug("{} is still being created", catalogTable, e);
    }
    aws.dynamoDb()
        .waiter()
        .waitUntilTableExists(
            describe -> describe.tableName(catalogTable),
            wait ->
                wait.maxAttempts(CREATION_SECONDS)
                    .backoffStrategyV2(
                        BackoffStrategy.fixedDelayWithoutJitter(Duration.ofSeconds(1))));
  }

  private String tryCatalog(String namespace) {
    try {
      catalog().namespaceExists(Namespace.of(namespace));
    } catch (ResourceNotFoundException e) {
      return "The DynamoDB table "
          + catalogTable
          + " does not exist yet; sync will create it, which needs dynamodb:CreateTable and dynamodb:DescribeTable.";
    }
    catalog().listTables(Namespace.of(namespace));
    DynamoDbClient client = LentClient.of(aws.dynamoDb());
    AttributeValue absent = AttributeValue.fromS(UUID.randomUUID().toString());
    Map<String, AttributeValue> key = Map.of("identifier", absent, "namespace", absent);
    String never = "attribute_exists(v)";
    tryWrite(
        () ->
            client.putItem(
                put -> put.tableName(catalogTable).item(key).conditionExpression(never)));
    tryWrite(
        () ->
            client.updateItem(
                update -> update.tableName(catalogTable).key(key).conditionExpression(never)));
    return "The DynamoDB table " + catalogTable + " can be read and written.";
  }

  /** DynamoDB checks the permission before the condition. */
  private static void tryWrite(Runnable underAFalseCondition) {
    try {
      underAFalseCondition.run();
    } catch (ConditionalCheckFailedException allowed) {
      return;
    }
  }
}
