package dev.skipprflink.connector.aws;

import dev.skipprflink.config.SkipprException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * The SDK's clients: one for each service and target in this process, since each is costly to make.
 */
final class Clients {
  private static final int MAX_CONNECTIONS = 128;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  /**
   * Servers close an idle connection after some 20 s, and a proxy may not pass that on. A request
   * would then spend all its tries on dead connections of the pool.
   */
  private static final Duration MAX_IDLE = Duration.ofSeconds(5);

  private static final Map<List<Object>, SdkClient> SHARED = new ConcurrentHashMap<>();

  /** What is empty is left to the SDK. */
  record Target(
      Optional<String> region,
      Optional<URI> endpoint,
      Optional<String> profile,
      Optional<AwsCredentials> credentials) {}

  private Clients() {}

  /**
   * {@code pathStyle} applies to an endpoint of the user's own. AWS finds a bucket's region itself.
   */
  static S3Client s3(Target target, boolean pathStyle) {
    return (S3Client)
        SHARED.computeIfAbsent(
            List.of("s3", target, pathStyle),
            key -> {
              S3ClientBuilder builder =
                  configure(S3Client.builder(), target)
                      .region(region(target).orElse(Region.US_EAST_1));
              if (endpoint(target).isEmpty()) {
                return builder.crossRegionAccessEnabled(true).build();
              }
              // Many other stores refuse the trailing checksums that the SDK sends by default.
              return builder
                  .forcePathStyle(pathStyle)
                  // One signature for a body costs both sides less than one for each chunk.
                  .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
                  .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                  .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                  // A bulk delete must have a checksum, and older stores know only Content-MD5.
                  .addPlugin(LegacyMd5Plugin.create())
                  .build();
            });
  }

  static DynamoDbClient dynamoDb(Target target) {
    return (DynamoDbClient)
        SHARED.computeIfAbsent(
            List.of("dynamodb", target),
            key ->
                configure(DynamoDbClient.builder(), target)
                    .region(requiredRegion(target, "DynamoDB"))
                    .build());
  }

  static GlueClient glue(Target target) {
    return (GlueClient)
        SHARED.computeIfAbsent(
            List.of("glue", target),
            key ->
                configure(GlueClient.builder(), target)
                    .region(requiredRegion(target, "Glue"))
                    .build());
  }

  private static <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B configure(
      B builder, Target target) {
    // The pool's reaper is a thread that would outlive a job on a cluster.
    builder.httpClientBuilder(
        Apache5HttpClient.builder()
            .maxConnections(MAX_CONNECTIONS)
            .connectionTimeout(CONNECT_TIMEOUT)
            .connectionMaxIdleTime(MAX_IDLE)
            .useIdleConnectionReaper(false));
    builder.overrideConfiguration(
        settings -> {
          settings.retryStrategy(RetryMode.STANDARD);
          target.profile().ifPresent(settings::defaultProfileName);
        });
    endpoint(target).ifPresent(builder::endpointOverride);
    target
        .credentials()
        .map(StaticCredentialsProvider::create)
        .ifPresent(builder::credentialsProvider);
    return builder;
  }

  private static Optional<URI> endpoint(Target target) {
    return target
        .endpoint()
        .or(() -> inProfile(target, ProfileProperty.ENDPOINT_URL).map(URI::create));
  }

  private static Region requiredRegion(Target target, String service) {
    return region(target)
        .orElseThrow(
            () ->
                new SkipprException(
                    "No AWS region is set, and "
                        + service
                        + " needs one. Set AWS_REGION, for example to eu-west-1."));
  }

  private static Optional<Region> region(Target target) {
    Optional<Region> named =
        target.region().or(() -> inProfile(target, ProfileProperty.REGION)).map(Region::of);
    if (named.isPresent() || endpoint(target).isPresent()) {
      return named.or(() -> Optional.of(Region.US_EAST_1));
    }
    try {
      return Optional.of(new DefaultAwsRegionProviderChain().getRegion());
    } catch (SdkClientException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> inProfile(Target target, String property) {
    return ProfileFile.defaultProfileFile()
        .profile(target.profile().orElse("default"))
        .flatMap(profile -> profile.property(property));
  }
}
