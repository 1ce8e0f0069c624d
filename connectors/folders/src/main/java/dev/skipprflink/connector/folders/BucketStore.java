package dev.skipprflink.connector.folders;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Check;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.connector.aws.AwsFailures;
import dev.skipprflink.connector.aws.BulkDelete;
import dev.skipprflink.connector.aws.ObjectUpload;
import dev.skipprflink.connector.aws.PlaceSettings;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A prefix of an S3 bucket.
 *
 * @param prefix empty, or ending in {@code /}
 */
public record BucketStore(Aws aws, String bucket, String prefix) implements FileStore {
  private static final int MAX_KEY_BYTES = 1024;

  public static BucketStore of(Aws aws, String bucket, String prefix) {
    String bare = PlaceSettings.bare(prefix);
    return new BucketStore(aws, bucket, bare.isEmpty() ? "" : bare + "/");
  }

  @Override
  public String describe(String key) {
    return "s3://" + bucket + "/" + prefix + key;
  }

  @Override
  public Optional<Stored> read(String key) {
    return request(
        "read",
        key,
        "s3:GetObject and s3:ListBucket",
        () -> {
          try {
            var object = aws.s3().getObjectAsBytes(get -> get.bucket(bucket).key(prefix + key));
            return Optional.of(
                new Stored(ByteBuffer.wrap(object.asByteArrayUnsafe()), object.response().eTag()));
          } catch (NoSuchKeyException absent) {
            return Optional.empty();
          }
        });
  }

  @Override
  public boolean replace(String key, Optional<String> version, byte[] content) {
    return request(
        "write",
        key,
        "s3:PutObject",
        () -> {
          PutObjectRequest.Builder put =
              PutObjectRequest.builder().bucket(bucket).key(prefix + key);
          version.ifPresentOrElse(put::ifMatch, () -> put.ifNoneMatch("*"));
          try {
            aws.s3().putObject(put.build(), ObjectUpload.body(content, content.length));
            return true;
          } catch (S3Exception e) {
            if (e.statusCode() != HttpURLConnection.HTTP_PRECON_FAILED && !isAbsent(e)) {
              throw e;
            }
            // After a lost reply, the client's second try is refused because of its first.
            return read(key).map(Stored::content).equals(Optional.of(ByteBuffer.wrap(content)));
          }
        });
  }

  @Override
  public void checkKey(String key) {
    if ((prefix + key).getBytes(UTF_8).length > MAX_KEY_BYTES) {
      throw new SkipprException(
          "Cannot write "
              + describe(key)
              + ": a key may have "
              + MAX_KEY_BYTES
              + " bytes. Partition by fewer fields, or shorten s3_prefix. The rows wait in the log.");
    }
  }

  @Override
  public Upload create(String key) {
    ObjectUpload object = new ObjectUpload(aws.s3(), bucket, prefix + key);
    return new Upload() {
      @Override
      public void write(byte[] bytes, int offset, int length) {
        request(
            "write",
            key,
            "s3:PutObject",
            () -> {
              object.write(ByteBuffer.wrap(bytes, offset, length));
              return null;
            });
      }

      @Override
      public void finish() {
        request(
            "write",
            key,
            "s3:PutObject",
            () -> {
              object.finish();
              return null;
            });
      }

      @Override
      public void close() {
        object.discard();
      }
    };
  }

  @Override
  public List<String> list(String folder) {
    return request(
        "list",
        folder + "/",
        "s3:ListBucket",
        () ->
            aws
                .s3()
                .listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix + folder + "/"))
                .contents()
                .stream()
                .map(object -> object.key().substring(prefix.length()))
                .toList());
  }

  @Override
  public void move(String from, String to) {
    request(
        "write",
        to,
        "s3:GetObject, s3:PutObject and s3:DeleteObject",
        () -> {
          try {
            aws.s3()
                .copyObject(
                    copy ->
                        copy.sourceBucket(bucket)
                            .sourceKey(prefix + from)
                            .destinationBucket(bucket)
                            .destinationKey(prefix + to));
          } catch (S3Exception e) {
            if (!isAbsent(e)) {
              throw e;
            }
          }
          return aws.s3().deleteObject(delete -> delete.bucket(bucket).key(prefix + from));
        });
  }

  @Override
  public void delete(List<String> keys) {
    if (keys.isEmpty()) {
      return;
    }
    List<String> whole = keys.stream().map(key -> prefix + key).toList();
    List<S3Error> refused =
        request(
            "delete",
            keys.get(0),
            "s3:DeleteObject",
            () -> BulkDelete.send(aws.s3(), bucket, whole));
    if (!refused.isEmpty()) {
      throw new TransientException(
          "Cannot delete s3://"
              + bucket
              + "/"
              + refused.get(0).key()
              + ": the service answered "
              + refused.get(0).code()
              + ". Allow s3:DeleteObject to the credentials in use; nothing committed is lost.");
    }
  }

  @Override
  public List<Check> probe() {
    String folder = ".skippr-probe-" + UUID.randomUUID();
    List<String> keys = List.of(folder + "/staged", folder + "/moved");
    list(folder);
    delete(keys); // First, so that nothing is written which could not be removed.
    try {
      replace(keys.get(0), Optional.empty(), new byte[] {1});
      if (replace(keys.get(0), Optional.empty(), new byte[] {2})
          || replace(keys.get(0), Optional.of("\"0\""), new byte[] {3})) {
        return List.of(
            Check.failed(
                "The store of "
                    + describe("")
                    + " ignores If-Match or If-None-Match, so it cannot keep two runs from delivering the same rows."));
      }
      move(keys.get(0), keys.get(1));
    } finally {
      delete(keys);
    }
    return List.of(
        Check.passed(
            "Objects under " + describe("") + " can be listed, written, copied and deleted."));
  }

  private static boolean isAbsent(S3Exception failure) {
    return failure.awsErrorDetails() != null
        && "NoSuchKey".equals(failure.awsErrorDetails().errorCode());
  }

  private interface Request<T> {
    T send() throws IOException;
  }

  private <T> T request(String verb, String key, String permission, Request<T> request) {
    try {
      return request.send();
    } catch (SdkException e) {
      throw AwsFailures.cannot(verb + " " + describe(key), permission, e);
    } catch (IOException e) {
      throw IoFailures.cannot(verb + " " + describe(key), e);
    }
  }
}
