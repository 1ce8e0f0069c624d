package dev.skipprflink.connector.s3;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.aws.AwsFailures;
import dev.skipprflink.job.decode.rules.Excerpts;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.InvalidObjectStateException;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.OptionalObjectAttributes;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The two requests that the source makes. */
record Bucket(Aws aws, String name, boolean anonymous) implements Serializable {
  private static final Set<String> ARCHIVES = Set.of("GLACIER", "DEEP_ARCHIVE");
  private static final Set<Integer> GONE_STATUSES = Set.of(404, 412, 416);
  private static final int FORBIDDEN = 403;

  /** Fit for a message. */
  String describe(String key) {
    return "s3://" + name + "/" + Excerpts.of(key);
  }

  /** Lists page after page, until all are listed or it has that many objects. */
  List<ListedObject> list(String prefix, int enough) {
    List<ListedObject> objects = new ArrayList<>();
    ListObjectsV2Request.Builder request =
        // XML cannot hold every key. The SDK decodes them again.
        ListObjectsV2Request.builder().bucket(name).prefix(prefix).encodingType(EncodingType.URL);
    if (!name.endsWith("--x-s3")) { // Directory buckets have no archives, nor this option.
      request.optionalObjectAttributes(OptionalObjectAttributes.RESTORE_STATUS);
    }
    String token = null;
    do {
      ListObjectsV2Response page;
      try {
        ListObjectsV2Request next = request.continuationToken(token).build();
        page = send(client -> client.listObjectsV2(next));
      } catch (SdkException e) {
        throw explain("list " + describe(prefix), "s3:ListBucket", e);
      }
      page.contents().forEach(object -> objects.add(listed(object)));
      token = Boolean.TRUE.equals(page.isTruncated()) ? nextToken(page, token) : null;
    } while (token != null && objects.size() < enough);
    return objects;
  }

  /** Exactly those bytes, of exactly that version. */
  ResponseInputStream<GetObjectResponse> get(ListedObject object, long from, long to)
      throws FetchException {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(name)
            .key(object.key())
            .ifMatch('"' + object.etag() + '"')
            .range("bytes=" + from + "-" + (to - 1))
            .build();
    ResponseInputStream<GetObjectResponse> body;
    try {
      // With a timeout, a thread of the SDK would keep an ended job's classes for two minutes.
      body =
          send(
              client ->
                  client.getObject(request, ResponseTransformer.toInputStream(Duration.ZERO)));
    } catch (SdkException e) {
      throw new FetchException(reason(e), cannotRead(object, e));
    }
    GetObjectResponse reply = body.response();
    // Not every store heeds these two headers.
    if (reply.eTag() != null && !unquoted(reply.eTag()).equals(object.etag())) {
      body.abort();
      throw new FetchException(
          FetchException.Reason.GONE,
          new SkipprException(describe(object.key()) + " was replaced."));
    } else if (reply.contentRange() == null
        ? from > 0
        : !reply.contentRange().startsWith("bytes " + from + "-")) {
      body.abort();
      throw new FetchException(
          FetchException.Reason.FAILED,
          new SkipprException(
              "Cannot read "
                  + describe(object.key())
                  + ": the store did not send the range of bytes that was asked for. Check any proxy in front of it."));
    }
    return body;
  }

  SkipprException cannotRead(ListedObject object, SdkException failure) {
    return explain(
        "read " + describe(object.key()),
        "s3:GetObject (and kms:Decrypt, if KMS encrypts it)",
        failure);
  }

  private <T> T send(Function<S3Client, T> request) {
    S3Client client = (anonymous ? aws.anonymous() : aws).s3();
    Backoff backoff = new Backoff();
    while (true) {
      try {
        return request.apply(client);
      } catch (SdkException e) {
        boolean mayPass = AwsFailures.cannot("", "", e) instanceof TransientException;
        if (!mayPass || AwsFailures.lacksCredentials(e) || !backoff.awaitNextTry()) {
          throw e;
        }
      }
    }
  }

  private String nextToken(ListObjectsV2Response page, String last) {
    String token = page.nextContinuationToken();
    if (token == null || token.equals(last)) {
      throw new SkipprException(
          "Cannot list "
              + describe("")
              + ": the store does not lead on to the next page. It must support ListObjectsV2.");
    }
    return token;
  }

  private ListedObject listed(S3Object object) {
    if (object.eTag() == null && object.size() > 0) {
      throw new SkipprException(
          "Cannot read "
              + describe(object.key())
              + ": the store lists no ETag for it, so a replacement would go unnoticed.");
    }
    boolean restored =
        object.restoreStatus() != null && object.restoreStatus().restoreExpiryDate() != null;
    return new ListedObject(
        object.key(),
        unquoted(Objects.toString(object.eTag(), "")),
        object.size(),
        !restored && ARCHIVES.contains(String.valueOf(object.storageClassAsString())));
  }

  private SkipprException explain(String action, String permission, SdkException failure) {
    if (anonymous && isDenied(failure)) {
      return new SkipprException(
          "Cannot "
              + action
              + ": access is denied, since "
              + permission
              + " is not open to everyone. Remove the source's 'anonymous' to send credentials.",
          failure);
    }
    SkipprException explained = AwsFailures.cannot(action, permission, failure);
    return AwsFailures.lacksCredentials(failure)
        ? new TransientException(
            explained.getMessage()
                + " If the bucket is public, set 'anonymous: true' on the source.")
        : explained;
  }

  private static FetchException.Reason reason(SdkException failure) {
    if (failure instanceof InvalidObjectStateException) {
      return FetchException.Reason.ARCHIVED;
    } else if (isDenied(failure)) {
      return FetchException.Reason.DENIED;
    }
    return failure instanceof AwsServiceException refused
            && GONE_STATUSES.contains(refused.statusCode())
        ? FetchException.Reason.GONE
        : FetchException.Reason.FAILED;
  }

  private static boolean isDenied(SdkException failure) {
    return failure instanceof AwsServiceException refused
        && refused.statusCode() == FORBIDDEN
        && refused.awsErrorDetails() != null
        && "AccessDenied".equals(refused.awsErrorDetails().errorCode());
  }

  private static String unquoted(String etag) {
    return etag.replace("\"", "");
  }
}
