package dev.skipprflink.connector.iceberg.aws;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.DelegatingS3Client;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Request;

/** The process's shared S3 client, as Iceberg gets it: closing it does nothing. */
public final class LentS3 extends DelegatingS3Client {
  private final Consumer<AwsRequestOverrideConfiguration.Builder> signIn;

  public LentS3(S3Client shared) {
    this(shared, request -> {});
  }

  /** {@code signIn} may give each request other credentials than the client's own. */
  public LentS3(S3Client shared, Consumer<AwsRequestOverrideConfiguration.Builder> signIn) {
    super(shared);
    this.signIn = signIn;
  }

  @Override
  @SuppressWarnings("unchecked") // A request's builder builds a request of the same class.
  protected <T extends S3Request, R> R invokeOperation(T request, Function<T, R> operation) {
    AwsRequestOverrideConfiguration.Builder settings =
        request
            .overrideConfiguration()
            .map(AwsRequestOverrideConfiguration::toBuilder)
            .orElseGet(AwsRequestOverrideConfiguration::builder);
    signIn.accept(settings);
    try {
      return operation.apply(
          (T) request.toBuilder().overrideConfiguration(settings.build()).build());
    } catch (SdkException e) {
      throw Permission.neededBy(
          e, permission(request), "s3://" + field(request, "Bucket") + "/" + field(request, "Key"));
    }
  }

  /**
   * With the SDK's timeout on a stream, its thread would keep an ended job's classes for minutes.
   */
  @Override
  @SuppressWarnings("unchecked") // Iceberg keeps a connection open only for toInputStream().
  public <R> R getObject(
      GetObjectRequest request, ResponseTransformer<GetObjectResponse, R> reader) {
    return reader.needsConnectionLeftOpen()
        ? (R) super.getObject(request, ResponseTransformer.toInputStream(Duration.ZERO))
        : super.getObject(request, reader);
  }

  @Override
  public void close() {}

  private static String field(S3Request request, String name) {
    return request.getValueForField(name, String.class).orElse("");
  }

  private static String permission(S3Request request) {
    return switch (request.getClass().getSimpleName()) {
      // Without the second, S3 denies what is merely missing.
      case "GetObjectRequest", "HeadObjectRequest" -> "s3:GetObject and s3:ListBucket";
      case "ListObjectsV2Request" -> "s3:ListBucket";
      case "DeleteObjectRequest", "DeleteObjectsRequest" -> "s3:DeleteObject";
      case "AbortMultipartUploadRequest" -> "s3:AbortMultipartUpload";
      default -> "s3:PutObject";
    };
  }
}
