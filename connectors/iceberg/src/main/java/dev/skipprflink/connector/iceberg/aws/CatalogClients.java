package dev.skipprflink.connector.iceberg.aws;

import java.util.Map;
import org.apache.iceberg.aws.AwsClientFactory;
import org.apache.iceberg.aws.AwsProperties;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Gives Iceberg's catalogs the client that was {@linkplain Handover handed over} for them. */
public final class CatalogClients implements AwsClientFactory {
  private static final long serialVersionUID = 1L;
  private static final String CLIENT = "skippr.catalog-client";

  private String handle;

  /** The properties that make a catalog use this client of DynamoDB or Glue. */
  public static Map<String, String> properties(Object client) {
    return Map.of(
        AwsProperties.CLIENT_FACTORY,
        CatalogClients.class.getName(),
        CLIENT,
        Handover.give(client));
  }

  @Override
  public void initialize(Map<String, String> properties) {
    handle = properties.get(CLIENT);
  }

  @Override
  public DynamoDbClient dynamo() {
    return Handover.get(handle, DynamoDbClient.class);
  }

  @Override
  public GlueClient glue() {
    return Handover.get(handle, GlueClient.class);
  }

  @Override
  public S3Client s3() {
    throw new UnsupportedOperationException("Files are reached through ObjectFileIO");
  }

  @Override
  public S3AsyncClient s3Async() {
    throw new UnsupportedOperationException("Files are reached through ObjectFileIO");
  }

  @Override
  public KmsClient kms() {
    throw new UnsupportedOperationException("Encrypted tables are not supported yet");
  }
}
