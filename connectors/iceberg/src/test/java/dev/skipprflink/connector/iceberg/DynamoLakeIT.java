package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.servers.FaultProxy.Fault;
import dev.skipprflink.servers.ProxiedRequest;
import dev.skipprflink.servers.Servers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

class DynamoLakeIT extends RemoteLakeContract {
  @Override
  String server() {
    return Servers.dynalite();
  }

  @Override
  Lake lake(String name) {
    return new DynamoLake(storage(name), Aws.of(environment()), bucket);
  }

  @Override
  boolean isCommit(ProxiedRequest request) {
    return request.operation().equals("UpdateItem");
  }

  @Override
  String remedyForDeniedCommit() {
    return "Allow dynamodb:UpdateItem";
  }

  @Test
  void aRivalAtTheLastMomentWinsAlone() {
    assertThatARivalAtTheLastMomentWinsAlone();
  }

  @Test
  void aDropSparesImportedFiles() {
    assertThatADropSparesImportedFiles();
  }

  @Test
  void aCommitThatLosesItsLastTryToAnotherWriterMayBeTriedAgain() {
    String part = part(1);
    table("t").updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "0").commit();
    beforeTheNextCommit(() -> table("t").newAppend().commit());

    assertThatThrownBy(() -> commit(1, part)).isInstanceOf(TransientException.class);

    deliver(1);
    assertHolds(1);
  }

  @Test
  void theCatalogTableIsCreatedOnceForManyTablesAtATime() {
    List<String> tables = List.of("a", "b", "c", "d");
    TableSchema schema = Deadletter.SCHEMA;

    Parallel.forEach(tables, table -> destination.prepare(table, schema));

    assertThat(tables)
        .allSatisfy(
            name ->
                assertThat(table(name).location())
                    .isEqualTo("s3://" + bucket + "/lake/" + namespace + "/" + name));
    assertThat(lake(bucket).catalog()).isSameAs(lake.catalog());
  }

  @Test
  void aLostReplyToTheCreationOfATableDoesNoHarm() {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    catalog.inject(
        request ->
            request.isWrite() && seen.add(request.bodyText()) ? Fault.LOST_REPLY : Fault.NONE);

    deliver(1);

    assertHolds(1);
  }

  @Test
  void eachRequestToS3MayFailOnce() {
    List<Fault> faults = List.of(Fault.LOST_REPLY, Fault.UNAVAILABLE, Fault.RESET, Fault.CUT_REPLY);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    s3.inject(
        request ->
            seen.add(request.toString()) ? faults.get(seen.size() % faults.size()) : Fault.NONE);

    deliver(1);

    s3.heal();
    assertHolds(1);
  }

  @Test
  void aLocalWarehouseCanHaveItsCatalogInDynamoDb() {
    use(
        new DynamoLake(
            new Storage.Disk(dir.resolve("lake").toString()), Aws.of(environment()), bucket));

    deliver(1);

    assertHolds(1);
    assertThat(dir.resolve("lake/" + namespace + "/t/data")).isNotEmptyDirectory();
    assertThat(destination.localPath()).contains(dir.resolve("lake"));
    assertThat(s3.takeRequests()).isEmpty();
  }

  @Test
  void aMissingBucketIsNamed() {
    use(lake("absent"));

    assertThat(destination.probe().get(1).message())
        .contains("s3://absent/", "the bucket does not exist");
    assertThatThrownBy(() -> deliver(1))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("the bucket does not exist");
  }

  @Test
  void aProbeNamesAMissingPermissionToWrite() {
    deliver(1);
    catalog.inject(request -> request.operation().equals("PutItem") ? Fault.DENIED : Fault.NONE);

    assertThat(destination.probe().get(0).message()).contains("Allow dynamodb:PutItem");
  }

  @Test
  void aTableWithOtherKeysIsNoCatalog() {
    Aws.of(environment())
        .dynamoDb()
        .createTable(
            create ->
                create
                    .tableName(bucket)
                    .billingMode(BillingMode.PAY_PER_REQUEST)
                    .keySchema(
                        KeySchemaElement.builder()
                            .attributeName("PK")
                            .keyType(KeyType.HASH)
                            .build())
                    .attributeDefinitions(
                        AttributeDefinition.builder()
                            .attributeName("PK")
                            .attributeType(ScalarAttributeType.S)
                            .build()));

    assertThatThrownBy(() -> destination.marker("t"))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("not an Iceberg catalog");
    assertThatThrownBy(() -> destination.markedTables(any -> true))
        .hasMessageContaining("not an Iceberg catalog");
  }
}
