package dev.skipprflink.connector.awslog;

import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.aws.BulkDelete;
import dev.skipprflink.connector.aws.ObjectUpload;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The small objects below one prefix of a bucket. */
record S3Folder(Aws aws, String bucket, String prefix) implements Serializable {
  /** Without the right to list, S3 answers a GET of a missing key with "access denied". */
  static final String READING = "s3:GetObject and s3:ListBucket";

  private static final int MAX_CONFLICTS = 8;

  /** The answers of a store that has no bulk delete, or does not take its checksum. */
  private static final Set<Integer> NO_BULK_DELETE = Set.of(400, 405, 501);

  /** An object's content, and the ETag that it had. */
  static final class Version {
    final byte[] content;
    final String tag;

    Version(byte[] content, String tag) {
      this.content = content;
      this.tag = tag;
    }
  }

  String key(String name) {
    return prefix + "/" + name;
  }

  String url() {
    return "s3://" + bucket + "/" + prefix;
  }

  String url(String name) {
    return url() + "/" + name;
  }

  Optional<Version> get(String name) throws IOException {
    return Requests.send(
        "read " + url(name),
        READING,
        () -> {
          try {
            ResponseBytes<GetObjectResponse> object =
                aws.s3().getObjectAsBytes(request -> request.bucket(bucket).key(key(name)));
            return Optional.of(new Version(object.asByteArrayUnsafe(), object.response().eTag()));
          } catch (NoSuchKeyException e) {
            return Optional.empty();
          }
        });
  }

  void put(String name, byte[] content, int length) throws IOException {
    Requests.send(
        "write " + url(name),
        "s3:PutObject",
        () ->
            aws.s3()
                .putObject(
                    request -> request.bucket(bucket).key(key(name)),
                    ObjectUpload.body(content, length)));
  }

  /** Writes only if the object has this ETag; with none, only if there is no object. */
  PutOutcome putIf(Optional<String> tag, String name, byte[] content) throws IOException {
    PutObjectRequest.Builder request = PutObjectRequest.builder().bucket(bucket).key(key(name));
    // If MinIO refuses a body that was sent unasked, it drops the connection without saying so.
    request.overrideConfiguration(settings -> settings.putHeader("Expect", "100-continue"));
    tag.ifPresentOrElse(request::ifMatch, () -> request.ifNoneMatch("*"));
    return Requests.send(
        "write " + url(name), "s3:PutObject", () -> putIf(request.build(), content));
  }

  private PutOutcome putIf(PutObjectRequest request, byte[] content) throws IOException {
    boolean repeated = false;
    for (int conflicts = 0; ; conflicts++) {
      try {
        aws.s3().putObject(request, ObjectUpload.body(content, content.length));
        return PutOutcome.STORED;
      } catch (S3Exception e) {
        repeated |= Requests.wasRepeated(e);
        if (e.statusCode() == 412) {
          return repeated ? PutOutcome.REFUSED_ON_REPEAT : PutOutcome.REFUSED;
        }
        // 409 says that a rival's write is under way, which may yet fail.
        if (e.statusCode() != 409 || conflicts == MAX_CONFLICTS) {
          throw e;
        }
        Requests.backOff(conflicts);
      }
    }
  }

  /** The full names of the objects in a folder, sorted. */
  List<String> list(String folder) throws IOException {
    return Requests.send(
        "list " + url(folder + "/"),
        "s3:ListBucket",
        () ->
            aws
                .s3()
                .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(key(folder + "/")))
                .contents()
                .stream()
                .map(object -> name(object.key()))
                // Consoles and file systems over S3 make an object for the folder itself.
                .filter(name -> !name.endsWith("/"))
                .sorted()
                .toList());
  }

  String name(String key) {
    return key.substring(prefix.length() + 1);
  }

  /** What a bulk delete leaves gets a request of its own, which the SDK repeats or explains. */
  void delete(Collection<String> names) throws IOException {
    Requests.each(
        names.size() < 2 ? names : deleteInBulk(names),
        name ->
            Requests.send(
                "delete " + url(name),
                "s3:DeleteObject",
                () -> aws.s3().deleteObject(request -> request.bucket(bucket).key(key(name)))));
  }

  /** Returns the names that may be left. */
  private Collection<String> deleteInBulk(Collection<String> names) throws IOException {
    return Requests.send(
        "delete from " + url(),
        "s3:DeleteObject",
        () -> {
          try {
            return BulkDelete.send(aws.s3(), bucket, names.stream().map(this::key).toList())
                .stream()
                .map(refused -> name(refused.key()))
                .toList();
          } catch (S3Exception e) {
            if (NO_BULK_DELETE.contains(e.statusCode())) {
              return names;
            }
            throw e;
          }
        });
  }
}
