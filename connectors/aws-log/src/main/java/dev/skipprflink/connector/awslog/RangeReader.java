package dev.skipprflink.connector.awslog;

import dev.skipprflink.connector.aws.AwsFailures;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.io.ServiceException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.IoUtils;

/**
 * Reads an object through ranged GETs whose bodies are streamed. A range grows with what was read
 * in sequence before it, so a scan takes few requests and a jump fetches little that is not used.
 */
final class RangeReader implements AutoCloseable {
  private static final int GROWTH = 16;

  /** A read from the start is mostly followed by the rest. */
  private static final int FIRST_RANGE_BYTES = 512 << 10;

  /** Passing over this much takes about as long as a new request. */
  private static final int MAX_SKIP_BYTES = 1 << 20;

  private static final int MAX_ATTEMPTS = 4;

  private final S3Folder folder;
  private final String name;
  private final long limit;
  private ResponseInputStream<GetObjectResponse> body;
  private long sequenceStart;
  private long next;
  private long rangeEnd;

  /** Nothing at or after {@code limit} is asked for. */
  RangeReader(S3Folder folder, String name, long limit) {
    this.folder = folder;
    this.name = name;
    this.limit = limit;
  }

  /** Reads at least one byte. {@code wanted} is how many the caller is going to read from here. */
  int read(long position, long wanted, byte[] target) throws IOException {
    for (int attempt = 1; ; attempt++) {
      if (body == null
          || position < next
          || position >= rangeEnd
          || position - next > MAX_SKIP_BYTES) {
        request(position, wanted);
      }
      try {
        while (next < position) {
          take(target, position - next);
        }
        return take(target, wanted);
      } catch (IOException | SdkException e) {
        // The connection broke, or S3 closed it while the reader was busy.
        close();
        if (attempt == MAX_ATTEMPTS) {
          throw new ServiceException(
              AwsFailures.cannot(
                  "read " + folder.url(name), S3Folder.READING, SdkException.create("", e)));
        }
      }
    }
  }

  @Override
  public void close() {
    if (body != null) {
      // Closing reads the rest, to keep the connection.
      if (rangeEnd - next > MAX_SKIP_BYTES) {
        body.abort();
      }
      IoUtils.closeQuietlyV2(body, null);
      body = null;
    }
  }

  private int take(byte[] target, long atMost) throws IOException {
    int count =
        body.read(target, 0, (int) Math.min(target.length, Math.min(atMost, rangeEnd - next)));
    if (count < 0) {
      throw new EOFException("the reply was cut short");
    }
    next += count;
    return count;
  }

  private void request(long position, long wanted) throws IOException {
    close();
    if (rangeEnd == 0 || position < next || position - next > MAX_SKIP_BYTES) {
      sequenceStart = position;
    }
    long ahead = position == 0 ? FIRST_RANGE_BYTES : GROWTH * (position - sequenceStart);
    next = position;
    rangeEnd = Math.min(limit, position + Math.max(wanted, ahead));
    String range = position + "-" + (rangeEnd - 1);
    body = get(folder, name, range, ResponseTransformer.toInputStream(Duration.ZERO));
  }

  /** Throws {@link NoSuchFileException} if there is no such object. */
  static <T> T get(
      S3Folder folder, String name, String range, ResponseTransformer<GetObjectResponse, T> reader)
      throws IOException {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(folder.bucket())
            .key(folder.key(name))
            .range("bytes=" + range)
            .build();
    return Requests.send(
        "read " + folder.url(name),
        S3Folder.READING,
        () -> {
          try {
            return folder.aws().s3().getObject(request, reader);
          } catch (S3Exception e) {
            if (e instanceof NoSuchKeyException) {
              BlobEnds.forget(folder, name);
              throw new NoSuchFileException(folder.url(name));
            } else if (e.statusCode() == 416) {
              throw new DamagedException(folder.url(name), "the object is cut short");
            }
            throw e;
          }
        });
  }
}
