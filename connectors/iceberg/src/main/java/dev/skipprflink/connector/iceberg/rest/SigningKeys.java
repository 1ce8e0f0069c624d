package dev.skipprflink.connector.iceberg.rest;

import dev.skipprflink.connector.iceberg.aws.Handover;
import java.util.Map;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.rest.auth.AuthProperties;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.CredentialUtils;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Signs catalog requests with the credentials of the shared S3 client. Iceberg's own would not know
 * {@code .env} files, and would go through the SDK's chain anew for each table that it loads.
 */
public final class SigningKeys implements AwsCredentialsProvider {
  private static final String CLIENT = "client";

  private final AwsCredentialsProvider shared;

  private SigningKeys(S3Client client) {
    shared =
        CredentialUtils.toCredentialsProvider(
            client.serviceClientConfiguration().credentialsProvider());
  }

  /** Iceberg calls this. */
  public static SigningKeys create(Map<String, String> properties) {
    return new SigningKeys(Handover.get(properties.get(CLIENT), S3Client.class));
  }

  static boolean areNeededBy(Map<String, String> properties) {
    return Boolean.parseBoolean(properties.get("rest.sigv4-enabled"))
        || AuthProperties.AUTH_TYPE_SIGV4.equals(properties.get(AuthProperties.AUTH_TYPE));
  }

  static void addTo(Map<String, String> properties, S3Client client) {
    String provider = AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER;
    properties.putIfAbsent(provider, SigningKeys.class.getName());
    properties.put(provider + "." + CLIENT, Handover.give(client));
    properties.putIfAbsent(
        AwsProperties.REST_SIGNER_REGION, client.serviceClientConfiguration().region().id());
  }

  @Override
  public AwsCredentials resolveCredentials() {
    return shared.resolveCredentials();
  }
}
