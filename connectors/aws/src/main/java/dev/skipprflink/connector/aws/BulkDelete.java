package dev.skipprflink.connector.aws;

import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/** S3's DeleteObjects, for any number of keys. IAM asks s3:DeleteObject of each. */
public final class BulkDelete {
  private static final int MAX_KEYS = 1000;

  private BulkDelete() {}

  /**
   * Returns the keys that stay, since S3 answers "OK" even if it refuses every one. A key that has
   * no object counts as deleted.
   */
  public static List<S3Error> send(S3Client s3, String bucket, List<String> keys) {
    List<S3Error> refused = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += MAX_KEYS) {
      List<ObjectIdentifier> batch =
          keys.subList(from, Math.min(keys.size(), from + MAX_KEYS)).stream()
              .map(key -> ObjectIdentifier.builder().key(key).build())
              .toList();
      refused.addAll(
          s3.deleteObjects(
                  request -> request.bucket(bucket).delete(all -> all.objects(batch).quiet(true)))
              .errors());
    }
    return refused;
  }
}
