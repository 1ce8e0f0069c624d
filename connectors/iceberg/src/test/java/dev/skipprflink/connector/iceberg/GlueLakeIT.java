package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.servers.ProxiedRequest;
import dev.skipprflink.servers.Servers;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Column;

/** Against moto, which accepts a stale version where Glue refuses it. */
class GlueLakeIT extends RemoteLakeContract {
  @Override
  String server() {
    return Servers.moto();
  }

  @Override
  Lake lake(String name) {
    return new GlueLake(storage(name), Aws.of(environment()), null);
  }

  @Override
  boolean isCommit(ProxiedRequest request) {
    return request.operation().equals("UpdateTable");
  }

  @Override
  String remedyForDeniedCommit() {
    return "Allow glue:UpdateTable";
  }

  @Test
  void aCommitNamesTheVersionThatItReplaces() {
    deliver(1);

    assertThat(catalog.takeRequests())
        .filteredOn(this::isCommit)
        .isNotEmpty()
        .allMatch(request -> request.bodyText().contains("\"VersionId\""));
  }

  @Test
  void aDropSparesImportedFiles() {
    assertThatADropSparesImportedFiles();
  }

  @Test
  void namesThatGlueRefusesAreNotSentToIt() {
    part("t", "{\"n\":1,\"a\\nb\":2,\"" + "x".repeat(256) + "\":3,\"r\":{\"c\\nd\":4}}");

    assertThat(table("t").schema().columns()).hasSize(4);
    assertThat(
            glue()
                .getTable(get -> get.databaseName(namespace).name("t"))
                .table()
                .storageDescriptor()
                .columns())
        .extracting(Column::name)
        .containsExactly("n");
    assertThatThrownBy(() -> destination.marker("ü".repeat(128)))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("at most 255 bytes");
  }

  @Test
  void aTableOfAnotherKindIsLeftAlone() {
    glue().createDatabase(create -> create.databaseInput(database -> database.name(namespace)));
    glue()
        .createTable(create -> create.databaseName(namespace).tableInput(table -> table.name("t")));

    assertThatThrownBy(() -> deliver(1))
        .isExactlyInstanceOf(SkipprException.class)
        .hasMessageContaining("is not an Iceberg table");
  }

  private GlueClient glue() {
    return Aws.of(environment()).glue();
  }
}
