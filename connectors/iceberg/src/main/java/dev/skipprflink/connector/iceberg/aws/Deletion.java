package dev.skipprflink.connector.iceberg.aws;

import dev.skipprflink.connector.aws.BulkDelete;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.BulkDeletionFailureException;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Deletes objects a thousand at a time. Iceberg's own way starts threads that would outlive a job
 * on a cluster, and only logs why it failed.
 */
final class Deletion {

  private Deletion() {}

  static void of(Iterable<String> locations, S3Client s3) {
    Map<String, List<String>> byBucket = new HashMap<>();
    for (String location : locations) {
      ObjectName name = ObjectName.of(location);
      byBucket.computeIfAbsent(name.bucket(), bucket -> new ArrayList<>()).add(name.key());
    }
    int failed = 0;
    for (Map.Entry<String, List<String>> bucket : byBucket.entrySet()) {
      failed += BulkDelete.send(s3, bucket.getKey(), bucket.getValue()).size();
    }
    if (failed > 0) {
      throw new BulkDeletionFailureException(failed);
    }
  }
}
